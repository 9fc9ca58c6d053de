package tickwise

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"strings"
)

func variable(name string) string {
	return strings.TrimSpace(os.Getenv(name))
}

// withEnvironment fills in the address, the token and TLS, each only if options say nothing of it.
// A private server needs neither of the last two.
func withEnvironment(options Options) (Options, error) {
	if options.Address == "" {
		options.Address = variable("TICKWISE_SERVER")
	}
	if options.Address == "" {
		return options, nil
	}
	if options.Token == "" {
		options.Token = variable("TICKWISE_TOKEN")
	}
	var err error
	if options.TLS == nil {
		options.TLS, err = tlsInEnvironment()
	}
	return options, err
}

// tlsInEnvironment gives nil for a plain connection.
func tlsInEnvironment() (*tls.Config, error) {
	authority := variable("TICKWISE_TLS_CA")
	certificate, key := variable("TICKWISE_CLIENT_CERT"), variable("TICKWISE_CLIENT_KEY")
	switch wanted := variable("TICKWISE_TLS"); strings.ToLower(wanted) {
	case "1", "true", "t", "yes", "y":
	case "", "0", "false", "f", "no", "n":
		if authority+certificate+key == "" {
			return nil, nil
		}
	default:
		return nil, fmt.Errorf("TICKWISE_TLS takes 1 or 0, not %q", wanted)
	}
	config := &tls.Config{}
	if authority != "" {
		pem, err := os.ReadFile(authority)
		if err != nil {
			return nil, fmt.Errorf("TICKWISE_TLS_CA: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("TICKWISE_TLS_CA: %s holds no certificate in PEM form", authority)
		}
	}
	if certificate+key != "" {
		own, err := tls.LoadX509KeyPair(certificate, key)
		if err != nil {
			return nil, fmt.Errorf("TICKWISE_CLIENT_CERT and TICKWISE_CLIENT_KEY: %w", err)
		}
		config.Certificates = []tls.Certificate{own}
	}
	return config, nil
}
