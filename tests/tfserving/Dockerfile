# The stand-in as an image, for clusters that cannot pull tensorflow/serving.
ARG FULL_IMAGE=leafscope:dev-full
FROM ${FULL_IMAGE}
COPY stand_in.py /usr/local/bin/tensorflow_model_server
