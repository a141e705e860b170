package credential

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"os"
	"runtime"
)

// On macOS Go ignores SSL_CERT_FILE. The default transport is the only place to
// mend that, because Alibaba's library clones it and accepts no other.
func init() {
	if transport, ok := http.DefaultTransport.(*http.Transport); ok && runtime.GOOS == "darwin" {
		trustAlso(transport, os.Getenv("SSL_CERT_FILE"))
	}
}

// trustAlso adds the authorities in a PEM file to the system's. As on Linux, a
// file that cannot be used shows later, as a certificate that is not trusted.
func trustAlso(transport *http.Transport, path string) {
	authorities, err := os.ReadFile(path)
	if err != nil {
		return
	}
	roots, err := x509.SystemCertPool()
	if err == nil && roots.AppendCertsFromPEM(authorities) {
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
}
