#!/usr/bin/env bash
# Installs Sitescape in a Windows Python under Wine, and runs the tests that matter there.
#
#     tests/windows/wine.sh [PYTEST ARGUMENTS]
#
# It needs x86-64 Linux, micromamba, and Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32.
# What it sets up is kept in WINE_FOLDER; delete that to start again.
set -euo pipefail
cd "$(dirname "$0")/../.."

folder=${WINE_FOLDER:-${XDG_CACHE_HOME:-$HOME/.cache}/sitescape-wine}
python=$folder/python
uv=$folder/uv/bin/uv
venv="$folder/Zoë's venv"
export WINEPREFIX=$folder/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml="  # Microsoft's C library, which NumPy needs; no Mono or Gecko
export WINEPATH="Z:$python;Z:$python/Library/bin"
unset PYTHONPATH PYTHONDONTWRITEBYTECODE

# Through pipes, since Python under Wine cannot use a file of the host as a standard stream.
windows() { : | env -u SSL_CERT_FILE -u SSL_CERT_DIR wine "$@" 2>&1 | cat; }

if [ ! -e "$folder/ready" ]; then
    mkdir -p "$folder"
    micromamba create -y -q -p "$folder/uv" -c conda-forge uv
    CONDA_OVERRIDE_WIN=10 micromamba create -y -q -p "$python" -c conda-forge --platform win-64 python=3.11
    rm -rf "${python:?}/lib"  # laid out for Linux, and to Wine the same name as Lib
    windows winecfg -v win10
    # Rust's standard library imports this function, which Wine 8 lacks.
    x86_64-w64-mingw32-gcc -shared -x c - -ladvapi32 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
C
    touch "$folder/ready"
fi

# The host fetches the dependencies. Windows' own pip then installs our wheel, and fails if one is missing.
version=$(windows "$python/python.exe" -c "import platform; print(platform.python_version(), end='')")
"$uv" pip install -q --python python3 --python-platform windows --python-version "$version" --only-binary :all: \
    --target "$python/Lib/site-packages" -c constraints.txt -r pyproject.toml --extra render \
    pip pytest hypothesis openpyxl
"$uv" build -q --python python3 --clear --out-dir "$folder/dist"
windows "$python/python.exe" -m venv --clear --without-pip --system-site-packages "Z:$venv"
wheel=("$folder"/dist/*.whl)
windows "$venv/Scripts/python.exe" -m pip install -q --isolated --no-index --no-compile --no-warn-script-location \
    "Z:${wheel[0]}[render]"

if (($# == 0)); then
    jobs=tests/jobs/test_schedule.py
    set -- tests/windows tests/crawl/test_resume.py tests/jobs/test_cron.py \
        $jobs::test_a_job_{whose_runner_died_is_resumed,that_outlives_its_runner_is_not_started_again} \
        $jobs::test_stopping_the_server_stops_its_job_and_leaves_it_due \
        tests/pipelines/test_stages.py::test_a_parser_killed_from_outside_loses_no_page \
        tests/workbench/test_server.py::test_a_killed_server_loses_no_decision_and_its_crawl_stops
fi
windows "$venv/Scripts/python.exe" -u -m pytest -p no:cacheprovider "$@"
