// Gradle compiles no Rust: Tauri's command line has put the library in src/main/jniLibs before it starts.

import org.jetbrains.kotlin.gradle.dsl.JvmTarget
import java.util.Properties

plugins {
    id("com.android.application")
    id("org.jetbrains.kotlin.android")
}

val tauriProperties = Properties()
file("tauri.properties").takeIf { it.exists() }?.inputStream()?.use { tauriProperties.load(it) }

fun environment(name: String): String? = System.getenv(name)?.takeIf { it.isNotEmpty() }

fun required(name: String): String = environment(name) ?: error("ANDROID_KEYSTORE is set, so $name must be.")

val keystore = environment("ANDROID_KEYSTORE")

android {
    namespace = "app.baleen.workspace"
    compileSdk = 37

    defaultConfig {
        applicationId = "app.baleen.workspace"
        minSdk = 29
        targetSdk = 37
        versionCode = tauriProperties.getProperty("tauri.android.versionCode", "1").toInt()
        versionName = tauriProperties.getProperty("tauri.android.versionName", "unversioned")
        // PDFium is pinned for this one. ML Kit would bring three more.
        ndk { abiFilters.add("arm64-v8a") }
    }

    // Tauri asks for these by name: `android build` for the first, `android dev` for the second.
    flavorDimensions.add("abi")
    productFlavors {
        create("universal") { dimension = "abi" }
        create("arm64") { dimension = "abi" }
    }

    signingConfigs {
        if (keystore != null) {
            create("release") {
                storeFile = file(keystore)
                storePassword = required("ANDROID_KEYSTORE_PASSWORD")
                keyAlias = required("ANDROID_KEY_ALIAS")
                keyPassword = environment("ANDROID_KEY_PASSWORD") ?: required("ANDROID_KEYSTORE_PASSWORD")
            }
        }
    }

    buildTypes {
        // Tauri refuses a project that lacks this block.
        getByName("debug") {
            isJniDebuggable = true
        }
        getByName("release") {
            // Android installs nothing that is unsigned.
            signingConfig = signingConfigs.getByName(if (keystore != null) "release" else "debug")
            isMinifyEnabled = true
            proguardFiles(
                getDefaultProguardFile("proguard-android-optimize.txt"),
                "proguard-rules.pro",
                "proguard-tauri.pro",
                "src/main/java/app/baleen/workspace/generated/proguard-wry.pro",
            )
        }
    }

    // Libraries stay uncompressed in the APK, where they are aligned for 16 KB pages.
    packaging { jniLibs.useLegacyPackaging = false }

    compileOptions {
        sourceCompatibility = JavaVersion.VERSION_1_8
        targetCompatibility = JavaVersion.VERSION_1_8
    }

    // The WebView's generated classes read it.
    buildFeatures { buildConfig = true }
}

kotlin {
    compilerOptions { jvmTarget = JvmTarget.JVM_1_8 }
}

dependencies {
    implementation("androidx.activity:activity-ktx:1.10.1")
    implementation("androidx.appcompat:appcompat:1.7.1")
    implementation("androidx.webkit:webkit:1.14.0")
    implementation("com.google.android.material:material:1.12.0")
    // Reads Latin script too. Its model is in the APK, so it needs no download and no Play services.
    implementation("com.google.mlkit:text-recognition-chinese:16.0.1")
}

apply(from = file("tauri.build.gradle.kts"))
