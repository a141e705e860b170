package credentialtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"
	"time"
)

// Untrusted is a host that the proxy's certificate does not cover.
const Untrusted = "untrusted.invalid"

var (
	certifiedHosts = []string{
		"*.googleapis.com", "*.aliyuncs.com", "*.cn-hangzhou.aliyuncs.com", "oauth.aliyun.com", "*.example.test",
	}
	proxyAddress string
	active       atomic.Pointer[Machine]
)

// Main runs a package's tests behind a loopback proxy that answers every request
// itself and forwards none. Go reads the proxy and certificate variables once a
// process, so this cannot be done test by test.
func Main(m *testing.M) {
	directory, err := os.MkdirTemp("", "credentialtest")
	if err != nil {
		log.Fatal(err)
	}
	if err := startProxy(filepath.Join(directory, "authority.pem")); err != nil {
		log.Fatal(err)
	}
	status := m.Run()
	_ = os.RemoveAll(directory)
	os.Exit(status)
}

func startProxy(authorityPath string) error {
	certificate, err := selfSigned()
	if err != nil {
		return err
	}
	answer := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { active.Load().answer(w, r) })
	secure := httptest.NewUnstartedServer(answer)
	secure.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			tunnel(w, r, secure.Listener.Addr().String())
			return
		}
		answer(w, r)
	}))
	proxyAddress = proxy.Listener.Addr().String()

	if runtime.GOOS == "darwin" {
		// There SSL_CERT_FILE is read at start-up, before the file exists.
		http.DefaultTransport.(*http.Transport).TLSClientConfig = secure.Client().Transport.(*http.Transport).TLSClientConfig
	}
	return errors.Join(
		os.WriteFile(authorityPath, pem.EncodeToMemory(&pem.Block{
			Type: "CERTIFICATE", Bytes: certificate.Certificate[0],
		}), 0o600),
		os.Setenv("SSL_CERT_FILE", authorityPath),
		os.Setenv("HTTP_PROXY", proxy.URL), os.Setenv("http_proxy", proxy.URL),
		os.Setenv("HTTPS_PROXY", proxy.URL), os.Setenv("https_proxy", proxy.URL),
		os.Unsetenv("NO_PROXY"), os.Unsetenv("no_proxy"),
	)
}

// tunnel ends every CONNECT at our own TLS server, whichever host it names.
func tunnel(w http.ResponseWriter, r *http.Request, address string) {
	server, err := new(net.Dialer).DialContext(r.Context(), "tcp", address)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer func() { _ = server.Close() }()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer func() { _ = client.Close() }()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(client, server) }()
	_, _ = io.Copy(server, client)
}

func selfSigned() (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{
		DNSNames:              certifiedHosts,
		NotAfter:              time.Now().Add(time.Hour),
		IsCA:                  true,
		BasicConstraintsValid: true,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}
