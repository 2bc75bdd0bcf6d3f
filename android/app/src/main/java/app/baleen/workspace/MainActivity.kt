package app.baleen.workspace

import android.content.Intent
import android.content.res.Configuration
import android.graphics.Color
import android.graphics.drawable.ColorDrawable
import android.os.Bundle
import android.view.View
import android.webkit.WebView
import androidx.activity.OnBackPressedCallback
import androidx.activity.enableEdgeToEdge
import androidx.appcompat.app.AlertDialog
import androidx.core.view.ViewCompat
import androidx.core.view.WindowCompat
import androidx.core.view.WindowInsetsCompat

/** The page cancels this event if it closed something: see ui/src/android/back.ts. */
private const val OFFER_BACK = "!dispatchEvent(new Event('android-back', { cancelable: true }))"

/** What ui/vite.config.ts builds for. */
private const val OLDEST_CHROMIUM = 111

internal class Look(val color: Int, val dark: Boolean)

class MainActivity : TauriActivity() {
    private val device get() = application as Device

    override fun onCreate(savedInstanceState: Bundle?) {
        enableEdgeToEdge()
        super.onCreate(savedInstanceState)
        keepClearOfBarsAndKeyboard()
        // Restored or reopened from the list of recent apps, an activity gets its first intent again.
        val fromHistory = intent.flags and Intent.FLAG_ACTIVITY_LAUNCHED_FROM_HISTORY != 0
        if (savedInstanceState == null && !fromHistory) device.shares.offer(intent)
    }

    override fun onNewIntent(intent: Intent) {
        super.onNewIntent(intent)
        device.shares.offer(intent)
    }

    override fun onStart() {
        super.onStart()
        device.shown = this
        paint()
    }

    override fun onResume() {
        super.onResume()
        device.notices.withdrawNews()
        WorkService.follow(this)
    }

    override fun onStop() {
        if (device.shown === this) device.shown = null
        super.onStop()
    }

    override fun onConfigurationChanged(newConfig: Configuration) {
        super.onConfigurationChanged(newConfig)
        paint()
    }

    /** Added after Tauri's own handler of Back, so it is asked first. */
    override fun onWebViewCreate(webView: WebView) {
        // No white flash before the page has drawn.
        webView.setBackgroundColor(Color.TRANSPARENT)
        warnIfTooOld(webView)
        val back = object : OnBackPressedCallback(true) {
            override fun handleOnBackPressed() = webView.evaluateJavascript(OFFER_BACK) { closedSomething ->
                if (closedSomething != "true") {
                    // Finishing would throw the page away, with whatever it is uploading.
                    if (webView.canGoBack()) webView.goBack() else moveTaskToBack(true)
                }
            }
        }
        onBackPressedDispatcher.addCallback(this, back)
    }

    /** What shows through the system's bars is the window's background. */
    internal fun paint() {
        val look = device.look ?: return
        window.setBackgroundDrawable(ColorDrawable(look.color))
        val bars = WindowCompat.getInsetsController(window, window.decorView)
        bars.isAppearanceLightStatusBars = !look.dark
        bars.isAppearanceLightNavigationBars = !look.dark
    }

    /** The one that Android 10 comes with would leave the page blank. */
    private fun warnIfTooOld(webView: WebView) {
        val version = webView.settings.userAgentString.substringAfter("Chrome/").substringBefore('.')
        if ((version.toIntOrNull() ?: return) >= OLDEST_CHROMIUM) return
        AlertDialog.Builder(this)
            .setMessage(getString(R.string.old_webview, OLDEST_CHROMIUM, version))
            .setPositiveButton(android.R.string.ok, null)
            .show()
    }

    /** Older WebViews report no safe area and do not shrink for the keyboard, so their parent is padded. */
    private fun keepClearOfBarsAndKeyboard() {
        val covering = WindowInsetsCompat.Type.systemBars() or
            WindowInsetsCompat.Type.displayCutout() or
            WindowInsetsCompat.Type.ime()
        ViewCompat.setOnApplyWindowInsetsListener(findViewById<View>(android.R.id.content)) { view, insets ->
            // The largest on each side and not the sum: the keyboard lies over the navigation bar.
            val covered = insets.getInsets(covering)
            view.setPadding(covered.left, covered.top, covered.right, covered.bottom)
            // Otherwise a newer WebView would make the same room again.
            WindowInsetsCompat.CONSUMED
        }
    }
}
