"""A loopback OpenID Connect provider: discovery, keys, the code flow with PKCE, and user info.

Whoever is sent to it is logged in at once, with the claims in `person`. `changes` spoils the ID token.
"""

import hashlib
import json
import secrets
import threading
import time
from base64 import b64encode, urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT, SECRET = "litdeck-client", "client-secret-for-tests"


class OidcStandIn:
    def __init__(self):
        self.key, self.other_key = (RSAKey.generate_key(2048, {"kid": "one"}) for _ in range(2))
        self._grants = {}
        self.reset()

    def reset(self):
        self.person = {"sub": "1", "email": "carol@example.org", "email_verified": True}
        self.changes = {}
        self.signer = self.key
        self.email_in_token = True
        self.denies = False

    def __enter__(self):
        provider = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                target, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
                fields = dict(parse_qsl(body.decode() or target.query))
                status, reply = provider.reply_to(target.path, fields, self.headers.get("Authorization"))
                self.send_response(status)
                self.send_header(*(("Location", reply) if status == 302 else ("Content-Type", "application/json")))
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

            do_GET = do_POST = answer  # noqa: N815

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def reply_to(self, path, fields, authorization):
        match path:
            case "/.well-known/openid-configuration":
                ends = {f"{name}_endpoint": f"{self.url}/{name}" for name in ("authorization", "token", "userinfo")}
                return 200, {"issuer": self.url, "jwks_uri": f"{self.url}/keys", **ends}
            case "/keys":
                return 200, {"keys": [self.key.as_dict(private=False)]}
            case "/authorization":
                return self._authorize(fields)
            case "/token":
                return self._token(fields, authorization)
            case "/userinfo":
                return (200, self.person) if authorization == "Bearer access" else (401, {"error": "invalid_token"})
        return 404, {}

    def _authorize(self, asked):
        wanted = {"client_id": CLIENT, "response_type": "code", "code_challenge_method": "S256"}
        if not wanted.items() <= asked.items() or not {"openid", "email"} <= set(asked["scope"].split()):
            return 400, {"error": "invalid_request"}
        code = secrets.token_urlsafe()
        self._grants[code] = asked
        outcome = {"error": "access_denied"} if self.denies else {"code": code}
        return 302, f"{asked['redirect_uri']}?{urlencode(outcome | {'state': asked['state']})}"

    def _token(self, form, authorization):
        if authorization != f"Basic {b64encode(f'{CLIENT}:{SECRET}'.encode()).decode()}":
            return 401, {"error": "invalid_client"}
        asked = self._grants.pop(form["code"], None)
        challenge = urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
        if not asked or (asked["code_challenge"], asked["redirect_uri"]) != (challenge, form["redirect_uri"]):
            return 400, {"error": "invalid_grant"}
        now = int(time.time())
        claims = {"iss": self.url, "aud": CLIENT, "iat": now, "exp": now + 300, "nonce": asked["nonce"]}
        claims |= self.person if self.email_in_token else {"sub": self.person["sub"]}
        token = jwt.encode({"alg": "RS256", "kid": "one"}, claims | self.changes, self.signer)
        return 200, {"id_token": token, "access_token": "access", "token_type": "Bearer"}
