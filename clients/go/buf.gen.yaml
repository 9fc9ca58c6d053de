version: v2
plugins:
  - local: protoc-gen-go
    out: .
    opt: module=tickwise
  - local: protoc-gen-go-grpc
    out: .
    opt: module=tickwise
