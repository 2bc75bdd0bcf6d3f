package app.baleen.workspace

import android.app.Service
import android.content.Context
import android.content.Intent
import android.content.pm.ServiceInfo
import android.os.Build
import android.os.IBinder
import android.os.PowerManager
import android.util.Log

/** In case the end of a run is never told. */
private const val MAX_AWAKE_MILLISECONDS = 6 * 60 * 60 * 1000L

internal class Duty(val text: String, val serving: Boolean, val awake: Boolean)

/** Does nothing but keep Android from freezing the process while Rust has a run or the port to see to. */
class WorkService : Service() {
    private val wakeLock by lazy {
        val power = getSystemService(PowerManager::class.java)
        power.newWakeLock(PowerManager.PARTIAL_WAKE_LOCK, "baleen:run").also { it.setReferenceCounted(false) }
    }
    private var inForeground = false

    override fun onBind(intent: Intent?): IBinder? = null

    override fun onStartCommand(intent: Intent?, flags: Int, startId: Int): Int {
        val duty = wanted
        if (duty != null) show(duty)
        if (duty == null || !inForeground) {
            stopSelf(startId)
        } else if (duty.awake) {
            wakeLock.acquire(MAX_AWAKE_MILLISECONDS)
        } else {
            wakeLock.release()
        }
        // The runtime starts only with an activity, so a restarted service would have nothing to keep.
        return START_NOT_STICKY
    }

    /** Android 15 gives `dataSync` six hours a day, and then kills an app that does not stop at once. */
    override fun onTimeout(startId: Int, fgsType: Int) = stopSelf()

    override fun onDestroy() {
        wakeLock.release()
        super.onDestroy()
    }

    private fun show(duty: Duty) {
        // A port may be open for days, and `specialUse` has no limit.
        val type = if (duty.serving && Build.VERSION.SDK_INT >= Build.VERSION_CODES.UPSIDE_DOWN_CAKE) {
            ServiceInfo.FOREGROUND_SERVICE_TYPE_SPECIAL_USE
        } else {
            ServiceInfo.FOREGROUND_SERVICE_TYPE_DATA_SYNC
        }
        unlessRefused {
            startForeground(WORK_NOTIFICATION, (application as Device).notices.ofWork(duty.text), type)
            inForeground = true
        }
    }

    internal companion object {
        @Volatile
        private var wanted: Duty? = null

        @Synchronized
        fun want(context: Context, duty: Duty?) {
            wanted = duty
            follow(context)
        }

        /** Not `startForegroundService`, which crashes the app if a short run ends before the start. */
        @Synchronized
        fun follow(context: Context) {
            val service = Intent(context, WorkService::class.java)
            unlessRefused {
                if (wanted == null) context.stopService(service) else context.startService(service)
            }
        }
    }
}

/** Android refuses while the app is out of sight, or out of hours. The activity tries again on its return. */
private fun unlessRefused(start: () -> Unit) {
    try {
        start()
    } catch (refusal: IllegalStateException) {
        Log.w("Baleen", "Android refused the foreground service", refusal)
    }
}
