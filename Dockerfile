FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && rm -r /source \
    && useradd --create-home --uid 1000 balcao \
    && install --directory --owner balcao /data /cache /backups

# By number, so that an orchestrator can tell that it is not root.
USER 1000
WORKDIR /home/balcao
ENV BALCAO_HOME=/data BALCAO_CACHE=/cache PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["balcao", "up", "--host", "0.0.0.0"]
