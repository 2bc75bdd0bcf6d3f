package app.baleen.workspace

import android.app.Notification
import android.app.NotificationChannel
import android.app.NotificationManager
import android.app.PendingIntent
import android.content.Context
import android.content.Intent

internal const val WORK_NOTIFICATION = 1
private const val NEWS_NOTIFICATION = 2

/** Notifications. Their text comes from Rust, in the language that the user chose for Baleen. */
internal class Notices(private val context: Context) {
    private val manager get() = context.getSystemService(NotificationManager::class.java)

    fun ofWork(text: String): Notification {
        val builder = builder("work", R.string.channel_work, NotificationManager.IMPORTANCE_LOW)
        return builder.setContentText(text).setOngoing(true).build()
    }

    /** Android drops it if the user has not allowed notifications. */
    fun announce(text: String) {
        val builder = builder("news", R.string.channel_news, NotificationManager.IMPORTANCE_DEFAULT)
        manager.notify(NEWS_NOTIFICATION, builder.setContentText(text).setAutoCancel(true).build())
    }

    fun withdrawNews() = manager.cancel(NEWS_NOTIFICATION)

    private fun builder(channel: String, name: Int, importance: Int): Notification.Builder {
        manager.createNotificationChannel(NotificationChannel(channel, context.getString(name), importance))
        val open = Intent(context, MainActivity::class.java).setAction(Intent.ACTION_MAIN)
        return Notification.Builder(context, channel)
            .setSmallIcon(R.drawable.ic_notification)
            .setContentIntent(PendingIntent.getActivity(context, 0, open, PendingIntent.FLAG_IMMUTABLE))
    }
}
