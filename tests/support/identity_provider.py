"""An OpenID Connect provider on loopback that vouches for whoever the test says."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey


def new_key():
    return RSAKey.generate_key(2048, {"kid": "only"})


class IdentityProvider(HTTPServer):
    def __init__(self, client_id, client_secret):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.client_id = client_id
        self.login = base64.b64encode(f"{client_id}:{client_secret}".encode()).decode()
        self.key = new_key()
        self.grants = {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def approve(self, address, key=None, **claims):
        """The person signs in at `address`. Returns where their browser is sent next."""
        assert address.startswith(f"{self.url}/authorize?")
        asked, code = dict(parse_qsl(urlsplit(address).query)), secrets.token_hex()
        now = int(time.time())
        usual = {"iss": self.url, "aud": self.client_id, "sub": "1", "iat": now, "exp": now + 600}
        claims = usual | {"nonce": asked["nonce"]} | claims
        token = jwt.encode({"alg": "RS256", "kid": "only"}, claims, key or self.key)
        self.grants[code] = (asked["code_challenge"], token)
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = self.server.url
        pages = {
            "/keys": KeySet([self.server.key]).as_dict(private=False),
            "/.well-known/openid-configuration": {
                "issuer": url,
                "authorization_endpoint": f"{url}/authorize",
                "token_endpoint": f"{url}/token",
                "jwks_uri": f"{url}/keys",
                "id_token_signing_alg_values_supported": ["RS256"],
            },
        }
        self.reply(200, pages[self.path])

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        challenge, token = self.server.grants.pop(form["code"])
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        is_client = self.headers["Authorization"] == f"Basic {self.server.login}"
        if is_client and proof.decode().rstrip("=") == challenge:
            self.reply(200, {"access_token": "unused", "token_type": "Bearer", "id_token": token})
        else:
            self.reply(400, {"error": "invalid_grant"})

    def reply(self, status, content):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())
