//! Setting up HTTP and TLS, and reading their failures.

use std::{error::Error as StdError, io, iter::successors, path::Path};

use reqwest::{Certificate, redirect::Policy};

use super::{
    Address, Error,
    error::Setback,
    session::{CONNECT_TIMEOUT, SILENCE},
};

impl Address {
    /// This crate's choices of proxy and certificates, for a client of the server's other routes. It limits only the
    /// time to connect.
    ///
    /// # Errors
    /// If this is a TCP address, or `SSL_CERT_FILE` cannot be used.
    pub fn web_client(&self) -> Result<reqwest::ClientBuilder, Error> {
        if self.is_tcp() {
            return Err(Error::Setup(format!("{self} is the address for bots. Give the one that starts with http.")));
        }
        // This fails only if the program has chosen a provider already, which is as good.
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds without CMake or NASM")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        // A redirect would turn a POST into a GET.
        let mut builder = reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).redirect(Policy::none());
        if self.is_local() {
            builder = builder.no_proxy();
        }
        if !self.is_https() {
            // Loading the system's certificates takes time, and fails on a machine that has none.
            builder = builder.tls_certs_only([]);
        } else if let Some(file) = std::env::var_os("SSL_CERT_FILE").filter(|file| !file.is_empty()) {
            builder = builder.tls_certs_only(certificates(file.as_ref())?);
        }
        Ok(builder)
    }
}

pub(super) fn client(server: &Address) -> Result<reqwest::Client, Error> {
    let built = server.web_client()?.read_timeout(SILENCE).build();
    built.map_err(|error| Error::Setup(format!("HTTPS cannot be set up: {}.", root_cause(&error))))
}

fn certificates(file: &Path) -> Result<Vec<Certificate>, Error> {
    let unusable = |cause: &dyn std::fmt::Display| {
        Error::Setup(format!("SSL_CERT_FILE names {}: {cause}. Name a PEM file, or unset it.", file.display()))
    };
    let pem = std::fs::read(file).map_err(|error| unusable(&error))?;
    let certificates = Certificate::from_pem_bundle(&pem).ok().filter(|certificates| !certificates.is_empty());
    certificates.ok_or_else(|| unusable(&"it holds no certificate"))
}

pub(super) fn setback(error: reqwest::Error) -> Setback {
    let cause = root_cause(&error);
    match cause.downcast_ref() {
        Some(rustls::Error::InvalidCertificate(_)) => Setback::Foreign(format!(
            "{cause}. If the organiser made the server's certificate, set SSL_CERT_FILE to its issuer's PEM file."
        )),
        Some(rustls::Error::InvalidMessage(_)) => {
            Setback::Foreign("this port does not speak HTTPS. Begin the address with http://.".to_owned())
        }
        _ => Setback::passing(cause),
    }
}

fn root_cause<'a>(error: &'a (dyn StdError + 'static)) -> &'a (dyn StdError + 'static) {
    let inner = |error: &&'a (dyn StdError + 'static)| match error.downcast_ref::<io::Error>() {
        // Its `source` would skip the error that it wraps.
        Some(error) => error.get_ref().map(|inner| inner as &dyn StdError),
        None => (*error).source(),
    };
    successors(Some(error), inner).last().unwrap_or(error)
}
