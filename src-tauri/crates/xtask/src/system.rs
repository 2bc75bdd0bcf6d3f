//! What must come from the system. It is installed with apt where there is apt, and named elsewhere.

use std::path::Path;
use std::process::Command;

use crate::Result;
use crate::paths::on_path;
use crate::shell::{Run, command};

const LINUX: bool = cfg!(target_os = "linux");

pub struct Need {
    present: fn() -> bool,
    apt: &'static str,
    elsewhere: &'static str,
}

pub const COMPILER: Need = Need {
    // Elsewhere Rust itself needs the platform's C tools.
    present: || !LINUX || ["cc", "make", "pkg-config"].into_iter().all(has),
    apt: "build-essential pkg-config",
    elsewhere: "gcc, make and pkg-config",
};
pub const PIP: Need = Need {
    present: || python().args(["-c", "import ensurepip"]).succeeds(),
    apt: "python3 python3-venv ca-certificates",
    elsewhere: "Python 3, with venv",
};
pub const WEBVIEW: Need = Need {
    present: || !LINUX || command("pkg-config").args(["--exists", "webkit2gtk-4.1"]).succeeds(),
    apt: "libwebkit2gtk-4.1-dev",
    elsewhere: "WebKitGTK 4.1 with its headers (Fedora: webkit2gtk4.1-devel; Arch: webkit2gtk-4.1)",
};
pub const CHINESE_FONT: Need = Need {
    present: || !LINUX || command("fc-list").args(["--quiet", ":lang=zh-cn"]).succeeds(),
    apt: "fontconfig fonts-noto-cjk",
    elsewhere: "a Chinese font (Fedora: google-noto-sans-cjk-fonts; Arch: noto-fonts-cjk)",
};
pub const TESSERACT: Need = Need {
    present: || {
        let languages = command("tesseract").arg("--list-langs").output().map(|listed| listed.stdout);
        let languages = String::from_utf8(languages.unwrap_or_default()).unwrap_or_default();
        command("pkg-config").args(["--exists", "tesseract"]).succeeds()
            && ["eng", "chi_sim"].iter().all(|language| languages.lines().any(|line| line == *language))
    },
    apt: "libtesseract-dev libleptonica-dev tesseract-ocr tesseract-ocr-eng tesseract-ocr-chi-sim",
    elsewhere: "Tesseract 5 with its headers, English and Simplified Chinese (Homebrew: tesseract-lang)",
};
pub const CHROMIUM: Need = Need {
    // Elsewhere browsers are not on PATH, and the browser tests look for one themselves.
    present: || !LINUX || ["chromium", "chromium-browser", "google-chrome"].into_iter().any(has),
    apt: "chromium",
    elsewhere: "Chromium or Google Chrome",
};
pub const VIRTUAL_DISPLAY: Need = Need {
    present: || !LINUX || ["Xvfb", "xauth", "xdotool"].into_iter().all(has),
    apt: "xvfb xauth xdotool",
    elsewhere: "Xvfb, xauth and xdotool (Fedora: xorg-x11-server-Xvfb; Arch: xorg-server-xvfb)",
};
pub const DESKTOP: Need = Need {
    present: || {
        !LINUX
            || ["openbox", "wmctrl", "xwininfo", "weston", "dbus-daemon", "gio", "openssl"]
                .into_iter()
                .all(has)
    },
    apt: "openbox wmctrl x11-utils weston dbus libglib2.0-bin openssl",
    elsewhere: "Openbox, wmctrl, xwininfo, Weston, dbus-daemon, gio and OpenSSL 3",
};
pub const WEBDRIVER: Need = Need {
    present: || !LINUX || has("WebKitWebDriver"),
    apt: "webkit2gtk-driver",
    elsewhere: "WebKitWebDriver (Fedora: webkitgtk6.0; Arch: webkitgtk-6.0)",
};
pub const LOAD_TOOLS: Need = Need {
    // Debian keeps nginx off an ordinary user's PATH.
    present: || has("wrk") && (has("nginx") || Path::new("/usr/sbin/nginx").is_file()),
    apt: "wrk nginx",
    elsewhere: "wrk and nginx",
};
pub const CMAKE: Need = Need { present: || has("cmake"), apt: "cmake", elsewhere: "CMake" };
pub const CLEAN_ROOT: Need = Need {
    present: || Path::new("/usr/sbin/debootstrap").is_file() && has("weston"),
    apt: "debootstrap weston",
    elsewhere: "debootstrap and Weston, on Debian or Ubuntu",
};
pub const CROSS_CLANG: Need = Need {
    present: || {
        has("clang") && has("llvm-ar") && Path::new("/usr/aarch64-linux-gnu/include/stdio.h").is_file()
    },
    apt: "clang llvm libc6-dev-arm64-cross",
    elsewhere: "Clang, llvm-ar, and the C headers of arm64 Linux in /usr/aarch64-linux-gnu/include",
};
pub const WINE: Need = Need {
    present: || has("wine") && has("x86_64-w64-mingw32-gcc"),
    apt: "gcc-mingw-w64-x86-64-posix wine wine64",
    elsewhere: "Wine, and MinGW-w64's GCC",
};
pub const NETWORK_TOOLS: Need = Need {
    present: || {
        let tools = ["certutil", "ip", "nginx", "nsenter", "openssl", "unshare"];
        tools.into_iter().all(|tool| has(tool) || Path::new("/usr/sbin").join(tool).is_file())
    },
    apt: "libnss3-tools iproute2 nginx openssl util-linux",
    elsewhere: "certutil (Fedora: nss-tools; Arch: nss), iproute2, nginx, openssl and util-linux",
};
pub const PYTHON: Need = Need {
    present: || {
        python().args(["-c", "import ensurepip, sys; sys.exit(sys.version_info < (3, 11))"]).succeeds()
    },
    apt: "python3 python3-venv",
    elsewhere: "Python 3.11 or later, with venv",
};

pub fn python() -> Command {
    command(if cfg!(windows) { "python" } else { "python3" })
}

pub fn ensure(needs: &[Need]) -> Result {
    let mut missing: Vec<_> = needs.iter().filter(|need| !(need.present)()).collect();
    if !missing.is_empty() && LINUX && has("apt-get") {
        let packages = missing.iter().map(|need| need.apt).collect::<Vec<_>>().join(" ");
        install(&packages).map_err(|error| format!("{error} As root, run: apt-get install {packages}"))?;
        missing.retain(|need| !(need.present)());
    }
    if missing.is_empty() {
        return Ok(());
    }
    let list: String = missing.iter().map(|need| format!("\n  {}", need.elsewhere)).collect();
    Err(format!("Install these, then run the command again:{list}").into())
}

/// `env`, through `sudo` unless this is root. Its arguments are variables, and then a command.
pub fn env_as_root() -> Command {
    let is_root = command("sh").args(["-c", "test \"$(id -u)\" = 0"]).succeeds();
    let mut env = command(if is_root { "env" } else { "sudo" });
    env.args((!is_root).then_some("env"));
    env
}

fn install(packages: &str) -> Result {
    let apt_get = || {
        let mut apt_get = env_as_root();
        apt_get.args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]);
        apt_get
    };
    // One unreachable source fails the update, though the packages may come from another.
    if let Err(error) = apt_get().arg("update").run() {
        eprintln!("warning: {error}");
    }
    apt_get().args(["install", "--yes", "--no-install-recommends"]).args(packages.split(' ')).run()
}

fn has(program: &str) -> bool {
    on_path(program).is_some()
}
