package tickwise_test

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tickwise"
)

// selfSigned writes a certificate that stands for the authority, the server and the client.
func selfSigned(t *testing.T) (certificateFile, keyFile string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1),
		NotAfter:     time.Now().Add(time.Hour),
		IPAddresses:  []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	template.Subject.CommonName = "tester"
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	keyBytes, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	write := func(kind string, bytes []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		must(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: bytes}), 0o600))
		return path
	}
	return write("CERTIFICATE", certificate), write("PRIVATE KEY", keyBytes)
}

func serve(t *testing.T, flags ...string) (address string) {
	server := exec.Command("tickwise", append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)
	log, err := server.StderrPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() {
		server.Process.Kill()
		server.Wait()
	})
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), "Listening on "); found {
			return address
		}
	}
	t.Fatal("the server did not start")
	return ""
}

func TestTheAddressTokenAndTLSComeFromTheEnvironment(t *testing.T) {
	const token = "0123456789abcdef0123"
	certificate, key := selfSigned(t)
	tokens := filepath.Join(t.TempDir(), "tokens")
	must(t, os.WriteFile(tokens, []byte("tester "+token), 0o600))
	createLoop := func(options tickwise.Options) error {
		remote, err := tickwise.Connect(ctx, options)
		if err != nil {
			return err
		}
		defer remote.Close()
		_, err = remote.CreateLoop(ctx, tickwise.LoopOptions{})
		return err
	}

	t.Setenv("TICKWISE_SERVER", serve(t, "--tls-cert", certificate, "--tls-key", key,
		"--tls-client-ca", certificate, "--token-file", tokens))
	expectError(t, createLoop(tickwise.Options{}), "with TLS")
	t.Setenv("TICKWISE_TOKEN", token)
	t.Setenv("TICKWISE_TLS_CA", certificate)
	t.Setenv("TICKWISE_CLIENT_CERT", certificate)
	t.Setenv("TICKWISE_CLIENT_KEY", key)
	must(t, createLoop(tickwise.Options{}))
	expectError(t, createLoop(tickwise.Options{Token: "wrong"}), "not valid")
	expectError(t, createLoop(tickwise.Options{Token: "tester " + token}), "server's token file")

	t.Setenv("TICKWISE_SERVER", "")
	t.Setenv("TICKWISE_TOKEN_FILE", "for a server")
	must(t, createLoop(tickwise.Options{}))
}
