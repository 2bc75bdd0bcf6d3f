package app.baleen.workspace

import android.content.Context
import android.content.Intent
import android.net.Uri
import android.provider.OpenableColumns
import org.json.JSONArray
import org.json.JSONObject
import java.io.File
import java.io.FileNotFoundException
import java.util.concurrent.LinkedBlockingQueue

/** Holds what the share sheet brings until Rust takes it, which on a cold start is not yet running. */
internal class Shares(private val context: Context) {
    private val waiting = LinkedBlockingQueue<Intent>()

    fun offer(intent: Intent) {
        if (intent.action == Intent.ACTION_SEND || intent.action == Intent.ACTION_SEND_MULTIPLE) {
            waiting.put(intent)
        }
    }

    /** Waits for a share, and describes it as the runtime's `phone::Sent`. */
    fun next(): String {
        val intent = waiting.take()
        val clipped = intent.clipData?.let { clip -> List(clip.itemCount) { clip.getItemAt(it) } }.orEmpty()
        // Beside a text, the clip may hold only a thumbnail for the sheet.
        val texts = intent.all<CharSequence>(Intent.EXTRA_TEXT)
        val streams = intent.all<Uri>(Intent.EXTRA_STREAM)
            .ifEmpty { if (texts.isEmpty()) clipped.mapNotNull { it.uri } else emptyList() }
        return JSONObject()
            .put("subject", intent.all<CharSequence>(Intent.EXTRA_SUBJECT).firstOrNull()?.toString())
            .put("texts", JSONArray(texts.map { it.toString() }))
            .put("streams", JSONArray(streams.map { describe(it) }))
            .toString()
    }

    /** Stops soon after [maxBytes], so that an endless stream cannot fill the phone. */
    fun copy(uri: Uri, path: String, maxBytes: Long) {
        val source = context.contentResolver.openInputStream(uri) ?: throw FileNotFoundException("$uri")
        source.use {
            File(path).outputStream().use { sink ->
                val buffer = ByteArray(1 shl 16)
                var copied = 0L
                while (copied <= maxBytes) {
                    val count = source.read(buffer)
                    if (count < 0) break
                    sink.write(buffer, 0, count)
                    copied += count
                }
            }
        }
    }

    private fun describe(uri: Uri): JSONObject {
        val stream = JSONObject().put("uri", uri.toString()).put("name", uri.lastPathSegment.orEmpty())
        // Not every provider answers. If the file cannot be had at all, copying it will say so.
        runCatching {
            val columns = arrayOf(OpenableColumns.DISPLAY_NAME, OpenableColumns.SIZE)
            context.contentResolver.query(uri, columns, null, null, null)?.use { row ->
                if (row.moveToFirst()) {
                    val (name, size) = columns.map { row.getColumnIndexOrThrow(it) }
                    if (!row.isNull(name)) stream.put("name", row.getString(name))
                    if (!row.isNull(size)) stream.put("size", row.getLong(size))
                }
            }
        }
        return stream
    }
}

/** An extra is one value or a list, whichever the sender chose, and need not be of the type it should. */
@Suppress("DEPRECATION")
private inline fun <reified T> Intent.all(name: String): List<T> {
    val value = extras?.get(name)
    return (value as? List<*> ?: listOf(value)).filterIsInstance<T>()
}
