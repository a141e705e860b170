package sandbox

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"pooldeck/internal/sandbox/cloud"
)

// listenForKubernetes opens the TLS port of the clusters' APIs, with a certificate that is its own authority.
func listenForKubernetes() (net.Listener, cloud.Kubernetes, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, cloud.Kubernetes{}, err
	}
	// Each GKE cluster's listing holds the certificate. The long name makes it the size of a real one, whose key is RSA.
	name := pkix.Name{CommonName: "pooldeck sandbox", Organization: []string{strings.Repeat("sandbox ", 40)}}
	template := &x509.Certificate{
		Subject: name, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	if err != nil {
		return nil, cloud.Kubernetes{}, err
	}
	config := &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
	listener, err := tls.Listen("tcp", "127.0.0.1:0", config)
	if err != nil {
		return nil, cloud.Kubernetes{}, err
	}
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	return listener, cloud.Kubernetes{Host: listener.Addr().String(), CA: string(authority), Token: AccessToken}, nil
}

// KubeHook may answer a request to a Kubernetes API itself, and reports whether it did.
type KubeHook func(w http.ResponseWriter, r *http.Request) (answered bool)

// InterceptKube has hook called before each request to a Kubernetes API; nil clears it. The hook may use the server.
func (s *Server) InterceptKube(hook KubeHook) {
	defer s.lock()()
	s.kubeHook = hook
}

// KubeServer is the URL of the Kubernetes API of a pool's cluster, and the PEM certificate that it shows.
func (s *Server) KubeServer(pool string) (url, authority string) {
	defer s.lock()()
	cluster := s.find(pool).Cluster
	return "https://" + cluster.Endpoint(), cluster.Kubernetes.CA
}

func (s *Server) serveKube(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	hook := s.kubeHook
	s.mu.Unlock()
	if hook != nil && hook(w, r) {
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err != nil {
		http.Error(w, "The request's body is cut short or too large.", http.StatusBadRequest)
		return
	}
	unlock := s.lock()
	reply := s.kube.Serve(s.world, r, string(body), s.tokens)
	unlock()
	pause(r.Context(), s.options.Latency, nil)
	w.Header().Set("Content-Type", reply.ContentType)
	send(w, reply.Status, string(reply.Body), len(reply.Body))
}
