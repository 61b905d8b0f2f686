# The test cluster's base image, with the project's Python added. The build context is that Python's prefix.
FROM localhost/python-base:1
COPY . /opt/python
ENV PATH=/opt/python/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
