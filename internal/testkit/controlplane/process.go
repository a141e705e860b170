package controlplane

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

func (c *ControlPlane) must(err error) {
	c.tb.Helper()
	if err != nil {
		c.tb.Fatal(err)
	}
}

// run starts a program that ends with the test.
func (c *ControlPlane) run(name string, args ...string) {
	log, err := os.Create(filepath.Join(c.dir, name+".log"))
	c.must(err)
	command := exec.Command(c.programs[name], args...)
	command.Stdout, command.Stderr = log, log
	// No setting of the machine reaches it. Memory is traded for CPU, which tests are short of.
	command.Env = []string{"HOME=" + c.dir, "GOGC=300"}
	endWithParent(command)
	c.must(command.Start())
	ended := make(chan struct{})
	go func() {
		_ = command.Wait() // it only ever ends by a signal or a fault, and Await reports the fault
		_ = log.Close()
		c.exited <- name
		close(ended)
	}()
	c.tb.Cleanup(func() {
		_ = command.Process.Kill() // it may have ended already
		<-ended
	})
}

func (c *ControlPlane) logTail(name string) string {
	const most = 2000
	log, _ := os.ReadFile(filepath.Join(c.dir, name+".log")) // an empty tail says enough
	return string(log[max(len(log)-most, 0):])
}

func (c *ControlPlane) write(name, text string) string {
	path := filepath.Join(c.dir, name)
	c.must(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// writeCertificate makes a self-signed certificate for the loopback address, and returns the file of its key.
func (c *ControlPlane) writeCertificate() string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	c.must(err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "test"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	c.must(err)
	c.CA = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	c.CAFile = c.write("server.crt", string(c.CA))
	encoded, err := x509.MarshalECPrivateKey(key)
	c.must(err)
	return c.write("server.key", string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encoded})))
}

func freePorts(tb testing.TB, count int) []string {
	var ports []string
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			tb.Fatal(err)
		}
		// Each is held until all are chosen, so that they differ.
		defer func() { _ = listener.Close() }()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}
