FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && rm -r /source \
    && useradd --create-home balcao \
    && install --directory --owner balcao /data /cache

USER balcao
ENV BALCAO_HOME=/data BALCAO_CACHE=/cache
EXPOSE 8000
CMD ["balcao", "up", "--host", "0.0.0.0"]
