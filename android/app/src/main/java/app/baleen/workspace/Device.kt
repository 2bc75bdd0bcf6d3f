package app.baleen.workspace

import android.app.Application
import android.content.Intent
import android.content.pm.PackageManager
import android.net.ConnectivityManager
import android.net.Uri
import android.os.Build
import android.widget.Toast
import java.util.concurrent.CountDownLatch
import java.util.concurrent.TimeUnit

/**
 * All that Rust asks of Android, through src-tauri/src/android/device.rs. It calls from its own threads,
 * which may wait, and gets an exception back as an error. This is the application and not a Tauri plugin,
 * because a run goes on after its activity is gone.
 */
class Device : Application() {
    internal val shares = Shares(this)
    internal val notices = Notices(this)
    private val scans by lazy { Scans() }

    /** While it is on screen. */
    @Volatile
    internal var shown: MainActivity? = null

    fun privateFolder(): String = filesDir.path

    fun isMetered(): Boolean = getSystemService(ConnectivityManager::class.java).isActiveNetworkMetered

    /** For when there is no page to say it. */
    fun toast(text: String) = mainExecutor.execute { Toast.makeText(this, text, Toast.LENGTH_LONG).show() }

    fun isShown(): Boolean = shown != null

    fun nextShare(): String = shares.next()

    fun copyShared(uri: String, path: String, maxBytes: Long) = shares.copy(Uri.parse(uri), path, maxBytes)

    fun readScan(frame: ByteArray, width: Int, height: Int): String = scans.read(frame, width, height)

    fun keepRunning(text: String, serving: Boolean, awake: Boolean) {
        WorkService.want(this, Duty(text, serving, awake))
    }

    fun stopRunning() = WorkService.want(this, null)

    fun announce(text: String) = notices.announce(text)

    fun saveDownload(name: String, text: String): String = contentResolver.saveDownload(name, text)

    fun openLink(url: String) {
        val intent = Intent(Intent.ACTION_VIEW, Uri.parse(url)).addCategory(Intent.CATEGORY_BROWSABLE)
        startActivity(intent.addFlags(Intent.FLAG_ACTIVITY_NEW_TASK))
    }

    /** The page's colour, which an activity takes on whenever it comes to the screen. */
    @Volatile
    internal var look: Look? = null

    fun paintBars(color: Int, dark: Boolean) {
        look = Look(color, dark)
        shown?.run { runOnUiThread { paint() } }
    }

    /** Whether Baleen has a permission that Android has required since API level [since], after asking. */
    @Synchronized
    fun obtain(permission: String, since: Int): Boolean {
        fun granted() = checkSelfPermission(permission) == PackageManager.PERMISSION_GRANTED
        if (Build.VERSION.SDK_INT < since || granted()) return true
        val activity = shown ?: return false
        val answered = CountDownLatch(1)
        activity.runOnUiThread {
            if (activity.isDestroyed) {
                answered.countDown()
            } else {
                activity.requestPermissions(arrayOf(permission)) { answered.countDown() }
            }
        }
        // No answer comes if the activity is destroyed under the question.
        answered.await(1, TimeUnit.MINUTES)
        return granted()
    }
}
