package signin

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pooldeck/providers/internal/credential"
	"pooldeck/providers/internal/credential/credentialtest"
)

const robotURL = "https://iamcredentials.googleapis.com/v1/projects/-/serviceAccounts/robot@example.test:generateAccessToken"

func keyFile(privateKey string) string {
	return fmt.Sprintf(`{"type": "service_account", "client_email": "key@example.test", "private_key": %q}`, privateKey)
}

func federatedFile(source string) string {
	return `{"type": "external_account", "audience": "pool", "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
		"token_url": "https://sts.googleapis.com/v1/token", "credential_source": ` + source + `}`
}

// serveRobot lets the holder of one token impersonate robot@example.test.
func serveRobot(m *credentialtest.Machine, token string, delegates ...string) {
	m.Serve("POST "+strings.TrimPrefix(robotURL, "https://"), func(r *http.Request) (int, string) {
		var body struct{ Delegates []string }
		err := json.NewDecoder(r.Body).Decode(&body)
		if err != nil || r.Header.Get("Authorization") != "Bearer "+token || !slices.Equal(body.Delegates, delegates) {
			return http.StatusForbidden, `{"error": {"message": "hunter2", "status": "PERMISSION_DENIED"}}`
		}
		return http.StatusOK, `{"accessToken": "robot-hunter2", "expireTime": "2099-01-01T00:00:00Z"}`
	})
}

func TestServiceAccountKey(t *testing.T) {
	m := newMachine(t)
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	private := string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	t.Setenv(applicationVariable, m.Write("key.json", "\ufeff"+keyFile(private)+"\r\n"))
	m.Serve(tokenRoute, func(r *http.Request) (int, string) { return granted(r.FormValue("grant_type")) })

	account := discover(t, Options{})
	wantToken(t, account, "urn:ietf:params:oauth:grant-type:jwt-bearer")
	wantText(t, "Identity", account.Identity(), "key@example.test")
	wantText(t, "scrubbed key", account.Scrub(private), "[redacted]\n")
}

func TestADamagedKeyIsNotQuoted(t *testing.T) {
	path := newMachine(t).Write(applicationFile, keyFile("hunter2"))
	wantFailure(t, tokenError(t, discover(t, Options{})), path, "damaged")
}

func TestAnExpiredUserLoginRecoversWithoutARestart(t *testing.T) {
	m := newMachine(t)
	serveUserTokens(m)
	m.Write(applicationFile, userFile("expired-hunter2"))
	account := discover(t, Options{})
	wantFailure(t, tokenError(t, account), "invalid_grant", "run `gcloud auth application-default login`")

	m.Write(applicationFile, userFile("renewed-hunter2"))
	account.Invalidate()
	wantToken(t, account, "token-for-renewed-hunter2")
	wantText(t, "scrubbed", account.Scrub("expired-hunter2 renewed-hunter2 client-hunter2"), "[redacted] [redacted] [redacted]")
}

func TestTokensAreRenewedAsTheyRunOut(t *testing.T) {
	m := newMachine(t)
	var serial atomic.Int64
	m.Serve(tokenRoute, func(*http.Request) (int, string) {
		return http.StatusOK, fmt.Sprintf(`{"access_token": "serial-number-%d", "expires_in": 1}`, serial.Add(1))
	})
	m.Write(applicationFile, userFile("any"))
	account := discover(t, Options{})
	wantToken(t, account, "serial-number-1")
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if token, _ := account.Token(t.Context()); token == "serial-number-2" {
			return
		}
	}
	t.Error("the token was never renewed")
}

func TestTroubleOnTheWayIsNotAnExpiredLogin(t *testing.T) {
	for host, advice := range map[string]string{"busy.example.test": "HTTP 503", credentialtest.Untrusted: "SSL_CERT_FILE"} {
		t.Run(host, func(t *testing.T) {
			m := newMachine(t)
			m.Serve("busy.example.test/", func(*http.Request) (int, string) { return http.StatusServiceUnavailable, "hunter2" })
			m.Write(applicationFile, `{"type": "authorized_user", "client_id": "id", "client_secret": "s", "refresh_token": "r",
				"token_uri": "https://`+host+`/token?key=hunter2"}`)
			account := discover(t, Options{})
			err := tokenError(t, account)
			wantFailure(t, err, advice)
			if !errors.Is(err, credential.ErrUnreachable) || strings.Contains(err.Error(), account.Mend()) {
				t.Errorf("%q is reported as an expired login", err)
			}
		})
	}
}

func TestImpersonation(t *testing.T) {
	m := newMachine(t)
	serveUserTokens(m)
	serveRobot(m, "token-for-allowed", "projects/-/serviceAccounts/middle@example.test")
	m.Write(configFile, "[auth]\nimpersonate_service_account = middle@example.test,robot@example.test\n")
	m.Write(applicationFile, userFile("allowed"))

	account := discover(t, Options{})
	wantToken(t, account, "robot-hunter2")
	wantText(t, "Identity", account.Identity(), "robot@example.test")
	wantText(t, "QuotaProject", account.QuotaProject(), "")
	wantText(t, "scrubbed own token", account.Scrub("token-for-allowed"), "[redacted]")

	direct := discover(t, Options{Impersonate: "robot@example.test"})
	wantFailure(t, tokenError(t, direct), "PERMISSION_DENIED", "roles/iam.serviceAccountTokenCreator on robot@example.test")
}

func TestImpersonationWrittenInTheFile(t *testing.T) {
	m := newMachine(t)
	serveUserTokens(m)
	serveRobot(m, "token-for-inner-hunter2")
	m.Write(applicationFile, fmt.Sprintf(`{"type": "impersonated_service_account",
		"service_account_impersonation_url": %q, "source_credentials": %s}`, robotURL, userFile("inner-hunter2")))
	account := discover(t, Options{})
	wantToken(t, account, "robot-hunter2")
	wantText(t, "Identity", account.Identity(), "robot@example.test")
	wantText(t, "scrubbed source", account.Scrub("inner-hunter2"), "[redacted]")
}

func TestFederation(t *testing.T) {
	m := newMachine(t)
	m.Serve("POST sts.googleapis.com/v1/token", func(r *http.Request) (int, string) {
		return granted("token-for-" + r.FormValue("subject_token"))
	})
	m.Write(applicationFile, federatedFile(fmt.Sprintf(`{"file": %q}`, m.Write("subject", "workload"))))
	wantToken(t, discover(t, Options{}), "token-for-workload")

	t.Setenv("GOOGLE_EXTERNAL_ACCOUNT_ALLOW_EXECUTABLES", "1")
	m.Write(applicationFile, federatedFile(`{"executable": {"command": "helper --password hunter2"}}`))
	wantFailure(t, tokenError(t, discover(t, Options{})), "gcloud auth login --cred-file")
}

func TestFederationThroughMetadataNeedsConsent(t *testing.T) {
	var file credentialsFile
	file.Subject.URL = "http://169.254.169.254/latest/meta-data"
	wantFailure(t, finder{}.permit(&file), "instance metadata")
	if err := (finder{Options: Options{InstanceCredentials: true}}).permit(&file); err != nil {
		t.Error(err)
	}
}

type countingTransport struct{ calls atomic.Int64 }

func (c *countingTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	c.calls.Add(1)
	return http.DefaultTransport.RoundTrip(r)
}

func TestTokenCallsUseTheSharedClientAndLogNothing(t *testing.T) {
	m := newMachine(t)
	serveUserTokens(m)
	serveRobot(m, "token-for-allowed")
	m.Write(applicationFile, userFile("allowed"))
	t.Setenv("GOOGLE_SDK_GO_LOGGING_LEVEL", "debug")
	log, err := os.Create(m.Write("stderr", ""))
	if err != nil {
		t.Fatal(err)
	}
	defer func(stderr *os.File) { os.Stderr = stderr; _ = log.Close() }(os.Stderr)
	os.Stderr = log

	shared := new(countingTransport)
	wantToken(t, discover(t, Options{Impersonate: "robot@example.test", Client: &http.Client{Transport: shared}}), "robot-hunter2")
	if calls := shared.calls.Load(); calls != 2 {
		t.Errorf("the shared client made %d calls, want 2", calls)
	}
	wantText(t, "standard error", m.Read("stderr"), "")
}
