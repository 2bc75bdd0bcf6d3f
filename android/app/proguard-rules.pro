# Rust calls these by name: see src-tauri/src/android/device.rs.
-keep class app.baleen.workspace.Device { public <methods>; }

# ML Kit builds its parts by reflection, and its own rules no longer keep their constructors.
-keep class * implements com.google.firebase.components.ComponentRegistrar { <init>(); }
-keep class com.google.mlkit.** { *; }
-keep class com.google.android.gms.internal.mlkit_** { *; }
