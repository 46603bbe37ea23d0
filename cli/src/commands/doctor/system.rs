//! How each system is told to fix a thing.

use std::{env, path::Path};

use gnumber_sdk::starters::Language;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum System {
    Windows,
    Mac,
    /// Linux within Windows.
    Wsl,
    /// And others that have dnf and firewalld.
    Fedora,
    /// And any other Linux.
    Debian,
}

impl System {
    pub(super) fn this() -> Self {
        match env::consts::OS {
            "windows" => Self::Windows,
            "macos" => Self::Mac,
            _ if env::var_os("WSL_DISTRO_NAME").is_some() => Self::Wsl,
            _ if Path::new("/usr/bin/dnf").exists() => Self::Fedora,
            _ => Self::Debian,
        }
    }

    pub(super) fn find_listener(self, port: u16) -> String {
        match self {
            Self::Windows => format!("netstat -ano | findstr :{port}"),
            Self::Mac => format!("lsof -nP -iTCP:{port} -sTCP:LISTEN"),
            _ => format!("ss -ltnp sport = :{port}"),
        }
    }

    pub(super) fn why_port_is_forbidden(self) -> &'static str {
        match self {
            Self::Windows => "Windows reserves some ports: netsh interface ipv4 show excludedportrange protocol=tcp",
            _ => "Ports below 1024 are only for root.",
        }
    }

    pub(super) fn open_firewall(self, [http, tcp]: [u16; 2]) -> String {
        match self {
            Self::Windows | Self::Wsl => format!(
                "run this in Windows, as an administrator:\n\
                 netsh advfirewall firewall add rule name=gnumber dir=in action=allow protocol=TCP localport=\"{http},{tcp}\""
            ),
            Self::Mac => "allow gnumber in System Settings > Network > Firewall > Options,\n\
                          and your terminal in Privacy & Security > Local Network."
                .to_owned(),
            Self::Fedora => format!("run:\nsudo firewall-cmd --add-port={http}/tcp --add-port={tcp}/tcp"),
            Self::Debian => format!("and you use ufw, run:\nsudo ufw allow {http},{tcp}/tcp"),
        }
    }

    pub(super) fn choose_home(self) -> &'static str {
        match self {
            Self::Windows => r#"setx GNUMBER_HOME "D:\gnumber", and open a new terminal"#,
            _ => "export GNUMBER_HOME=~/gnumber-data",
        }
    }

    pub(super) fn install(self, language: Language) -> String {
        let [winget, brew, dnf, apt] = match (language, self) {
            (Language::Python, _) => ["Python.Python.3.13", "python", "python3", "python3"],
            (Language::JavaScript, _) => ["OpenJS.NodeJS.LTS", "node", "nodejs", "nodejs"],
            (Language::Java, _) => ["Microsoft.OpenJDK.21", "--cask temurin", "java-devel", "default-jdk-headless"],
            (Language::Cpp | Language::C, Self::Mac) => return "run: xcode-select --install".to_owned(),
            (Language::Cpp | Language::C, _) => ["BrechtSanders.WinLibs.POSIX.UCRT", "", "gcc-c++", "g++"],
            (Language::CSharp, _) => return "see https://dotnet.microsoft.com/download".to_owned(),
            (Language::Rust, _) => return "see https://rustup.rs".to_owned(),
        };
        match self {
            Self::Windows => format!("run: winget install {winget}"),
            Self::Mac => format!("run: brew install {brew}"),
            Self::Fedora => format!("run: sudo dnf install {dnf}"),
            Self::Debian | Self::Wsl => format!("run: sudo apt install {apt}"),
        }
    }
}
