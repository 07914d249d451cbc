# What server-side apply takes for a key that an item of a list leaves out. After an edit, run `cargo xtask generate`.
# The facts are from real servers, whose /openapi/v3 has the defaults that upstream's OpenAPI file lacks.
#
# A type is named as in the OpenAPI files, without its group and version. A key that its type requires needs no entry:
# from 1.20 it defaults to the empty string or to zero.

ContainerPort.protocol: { default: TCP, releases: 1.20- }
LocalObjectReference.name: { default: "", releases: 1.30- }
ServicePort.protocol: { default: TCP, releases: 1.21- }
