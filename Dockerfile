FROM python:3.15-slim
WORKDIR /source
COPY . .
RUN python -m pip install --no-cache-dir .
RUN useradd --system alienminds && install -d -o alienminds -m 700 /data
USER alienminds
ENV ALIENMINDS_HOME=/data ALIENMINDS_NEEDS_VOLUME=1 MPLCONFIGDIR=/tmp/matplotlib PORT=8000
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD python -c "import os, urllib.request as web; web.urlopen('http://127.0.0.1:' + os.environ['PORT'] + '/healthz')"
CMD ["alienminds", "serve"]
