"""A Prosody of our own, with Debian's stock modules and limits, and certificates to give it."""

import shutil
import socket
import subprocess
import time
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

DOMAIN = "reviews.test"
ACCOUNT = f"litdeck@{DOMAIN}"
PASSWORD = "correct hörse <battery> & staple"

needs_prosody = pytest.mark.skipif(not shutil.which("prosody"), reason="Prosody is not installed")

# Debian's list, less what speaks to other servers or to an administrator's shell.
_MODULES = """disco roster saslauth tls blocklist bookmarks carbons limits pep private smacks vcard4 vcard_legacy
    csi_simple invites invites_adhoc invites_register ping register time uptime version admin_adhoc"""
_CONFIG = """
run_as_root = true
data_path = "{folder}/data"
certificates = "{folder}/certs"
log = {{ info = "{folder}/prosody.log" }}
interfaces = {{ "{host}" }}
c2s_ports = {{ {port} }}
s2s_ports = {{ }}
http_ports = {{ }}
https_ports = {{ }}
modules_enabled = {{ {modules} }}
modules_disabled = {{ "s2s", "s2s_auth_certs" }}
limits = {{ c2s = {{ rate = "10kb/s" }} }}
authentication = "internal_hashed"
"""


def _certificate(name, key, issuer, issuer_key, days, extensions):
    def named(text):
        return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, text)])

    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(
        named(issuer), named(name), key.public_key(), x509.random_serial_number(), now - timedelta(9), now + days
    )
    builder = builder.add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
    builder = builder.add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()), False)
    for extension, critical in extensions:
        builder = builder.add_extension(extension, critical)
    return builder.sign(issuer_key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


class Authority:
    def __init__(self, file):
        self.file = file
        self._key = ec.generate_private_key(ec.SECP256R1())
        signs = x509.KeyUsage(False, False, False, False, False, True, True, False, False)
        extensions = [(x509.BasicConstraints(True, None), True), (signs, True)]
        file.write_bytes(_certificate(file.stem, self._key, file.stem, self._key, timedelta(9), extensions))

    def certify(self, name, stem, days=9):
        key = ec.generate_private_key(ec.SECP256R1())
        names = [(x509.SubjectAlternativeName([x509.DNSName(name)]), False)]
        certificate = _certificate(name, key, self.file.stem, self._key, timedelta(days), names)
        pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
        stem.with_name(f"{stem.name}.crt").write_bytes(certificate)
        stem.with_name(f"{stem.name}.key").write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain))


class Prosody:
    """It serves DOMAIN with ACCOUNT on it, localhost to whoever registers, and a domain for each fault."""

    def __init__(self, folder, host="127.0.0.1"):
        self.folder, self.host = folder, host
        with socket.create_server((host, 0)) as free:
            self.port = free.getsockname()[1]
        self.address = f"{host}:{self.port}"
        for name in ("data", "certs", "keys"):
            (folder / name).mkdir()
        self.authority = Authority(folder / "authority.pem")
        modules = ", ".join(f'"{name}"' for name in _MODULES.split())
        self.config = folder / "prosody.cfg.lua"
        self.config.write_text(
            _CONFIG.format(folder=folder, host=host, port=self.port, modules=modules)
            + self._host(DOMAIN)
            + self._host("localhost")
            + "allow_registration = true\nregistration_invite_only = false\n"
            + self._host("expired.test", days=-1)
            + self._host("misnamed.test", name="another.test")
            + 'VirtualHost "uncertified.test"\n'
            + 'VirtualHost "plain.test"\nmodules_disabled = { "tls", "s2s" }\n'
            + "c2s_require_encryption = false\nallow_unencrypted_plain_auth = true\n"
        )
        self.register("litdeck")

    def _host(self, domain, name=None, days=9):
        stem = self.folder / "keys" / domain
        self.authority.certify(name or domain, stem, days)
        return f'VirtualHost "{domain}"\nssl = {{ certificate = "{stem}.crt", key = "{stem}.key" }}\n'

    def register(self, name):
        command = ["prosodyctl", "--config", self.config, "register", name, DOMAIN, PASSWORD]
        subprocess.run(command, check=True, capture_output=True)

    def accounts(self, domain):
        return sorted(file.stem for file in self.folder.glob(f"data/{domain.replace('.', '%2e')}/accounts/*.dat"))

    def start(self):
        command = ["prosody", "--config", self.config, "-F"]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        for _ in range(1200):
            assert self._process.poll() is None, (self.folder / "prosody.log").read_text()
            try:
                return socket.create_connection((self.host, self.port)).close()
            except ConnectionError:
                time.sleep(0.05)
        self.kill()
        raise TimeoutError("Prosody did not start")

    def kill(self):
        self._process.kill()
        self._process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
