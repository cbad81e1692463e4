#!/bin/sh
# Serves a fresh Django admin on 127.0.0.1. Usage: PASSWORD=... ./start.sh [PORT]
set -eu
: "${PASSWORD:?set PASSWORD to the password that the user admin should get}"
port=${1:-8000}

work=$(mktemp -d)
server=
stop() {
  if [ -n "$server" ]; then kill "$server" 2>/dev/null || true; fi
  rm -rf "$work"
}
trap stop EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

cd "$work"
python3 -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check Django==5.2.20
venv/bin/django-admin startproject demo .

cat >>demo/settings.py <<'PY'

INSTALLED_APPS += ["django.contrib.sites", "django.contrib.flatpages", "django.contrib.redirects"]
SITE_ID = 1
# Writers wait their turn, instead of failing with "database is locked".
DATABASES["default"]["OPTIONS"] = {
    "timeout": 30,
    "transaction_mode": "IMMEDIATE",
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;",
}
PY

venv/bin/python manage.py migrate --verbosity 0
venv/bin/python manage.py shell --verbosity 0 --command '
import os
from django.contrib.auth.models import Group, User

User.objects.create_superuser("admin", "admin@example.com", os.environ["PASSWORD"])

# Flows read these users, and never change them. Every 40th is staff.
User.objects.bulk_create(
    User(username=f"member{n:03}", email=f"member{n:03}@example.com", password="!", is_staff=n % 40 == 0)
    for n in range(1, 106)
)
Group.objects.create(name="Editors").user_set.set(User.objects.filter(username__in=["member007", "member008"]))
'

venv/bin/python manage.py runserver --noreload "127.0.0.1:$port" &
server=$!
wait "$server"
