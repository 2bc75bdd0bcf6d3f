package app.baleen.workspace

import android.content.ContentResolver
import android.content.ContentValues
import android.os.Environment
import android.provider.MediaStore
import android.provider.MediaStore.MediaColumns
import java.io.IOException

/** Writes a new file among the downloads, and gives its path. If the name is taken, Android numbers it. */
internal fun ContentResolver.saveDownload(name: String, text: String): String {
    val values = ContentValues()
    values.put(MediaColumns.DISPLAY_NAME, name)
    // Other apps see it only once it is whole.
    values.put(MediaColumns.IS_PENDING, 1)
    val file = insert(MediaStore.Downloads.EXTERNAL_CONTENT_URI, values) ?: throw IOException("no storage")
    try {
        (openOutputStream(file) ?: throw IOException("no storage")).use { it.write(text.toByteArray()) }
    } catch (failure: IOException) {
        delete(file, null, null)
        throw failure
    }
    values.clear()
    values.put(MediaColumns.IS_PENDING, 0)
    update(file, values, null, null)
    val given = query(file, arrayOf(MediaColumns.DISPLAY_NAME), null, null, null)
        ?.use { row -> if (row.moveToFirst()) row.getString(0) else null }
    return "${Environment.DIRECTORY_DOWNLOADS}/${given ?: name}"
}
