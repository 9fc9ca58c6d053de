#!/usr/bin/env bash
# Makes the tests' throwaway certificates. Usage: make_certificates.sh OPENSSL FOLDER
set -euo pipefail
openssl=$(realpath "$1")
cd "$2"

certify() {
  local name=$1
  shift
  "$openssl" req -quiet -config /dev/null -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc \
    -days 36500 -subj "/CN=$name" -keyout "$name.key.pem" -out "$name.pem" "$@"
}

certify ca -addext basicConstraints=critical,CA:true
certify stranger
certify renewed -addext subjectAltName=IP:127.0.0.1
certify server -CA ca.pem -CAkey ca.key.pem -addext subjectAltName=IP:127.0.0.1
certify red -CA ca.pem -CAkey ca.key.pem
certify blue -CA ca.pem -CAkey ca.key.pem
