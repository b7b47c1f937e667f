"""A proxy that serves the API under a path, as a site with other things on it does."""

from tests.support.servers import Process, eventually, free_port
from tests.support.tools import need

NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off;
  client_body_temp_path .; proxy_temp_path .;
  fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server {{
    listen 127.0.0.1:{port};
    location /cards/ {{
      proxy_pass {url}/;
      proxy_set_header X-Forwarded-Prefix /cards;
    }}
  }}
}}
"""


def behind_a_prefix(site, url):
    """The address at which nginx serves `url` under /cards."""
    port, conf = free_port(), site.folder / "nginx.conf"
    conf.write_text(NGINX.format(port=port, url=url))
    command = [need("nginx"), "-p", site.folder, "-c", conf, "-e", "stderr"]
    site.run(Process(command, site.folder / "nginx.out"))
    eventually((site.folder / "nginx.pid").exists, what="nginx")
    return f"http://127.0.0.1:{port}/cards"
