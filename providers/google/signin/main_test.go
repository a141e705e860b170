package signin

import (
	"fmt"
	"net/http"
	"testing"

	"pooldeck/providers/internal/credential/credentialtest"
)

func TestMain(m *testing.M) { credentialtest.Main(m) }

const (
	configFile      = ".config/gcloud/configurations/config_default"
	applicationFile = ".config/gcloud/application_default_credentials.json"
	loggedIn        = "[core]\naccount = operator@example.test\nproject = from-gcloud\n"
	tokenRoute      = "POST oauth2.googleapis.com/token"
)

var (
	newMachine  = credentialtest.NewMachine
	wantFailure = credentialtest.WantFailure
)

func userFile(refreshToken string) string {
	return fmt.Sprintf(`{"type": "authorized_user", "client_id": "id", "client_secret": "client-hunter2",
		"refresh_token": %q, "quota_project_id": "quota-of-file"}`, refreshToken)
}

func granted(token string) (int, string) {
	return http.StatusOK, fmt.Sprintf(`{"access_token": %q, "expires_in": 3600}`, token)
}

// serveUserTokens trades the refresh token R for "token-for-R", unless R is "expired-hunter2".
func serveUserTokens(m *credentialtest.Machine) {
	m.Serve(tokenRoute, func(r *http.Request) (int, string) {
		if r.FormValue("refresh_token") == "expired-hunter2" {
			return http.StatusBadRequest, `{"error": "invalid_grant", "error_description": "unknown-hunter2 has expired"}`
		}
		return granted("token-for-" + r.FormValue("refresh_token"))
	})
}

// installGcloud logs each call to ~/calls and hands out "gcloud-hunter2".
func installGcloud(m *credentialtest.Machine) {
	m.Install("gcloud", `echo "$* metadata=$CLOUDSDK_CORE_CHECK_GCE_METADATA as=$CLOUDSDK_AUTH_IMPERSONATE_SERVICE_ACCOUNT" >>"$HOME/calls"
echo '{"credential": {"access_token": "gcloud-hunter2", "token_expiry": "2099-01-01T00:00:00Z"}}'`)
}

func discover(t *testing.T, options Options) *Account {
	t.Helper()
	account, err := Discover(options)
	if account == nil || err != nil {
		t.Fatalf("Discover = %v, %v", account, err)
	}
	return account
}

func wantToken(t *testing.T, account *Account, want string) {
	t.Helper()
	got, err := account.Token(t.Context())
	if got != want || err != nil {
		t.Fatalf("Token = %q, %v; want %q", got, err, want)
	}
	wantText(t, "scrubbed token", account.Scrub(got), "[redacted]")
}

func tokenError(t *testing.T, account *Account) error {
	t.Helper()
	_, err := account.Token(t.Context())
	return err
}

func wantProject(t *testing.T, account *Account, want string) {
	t.Helper()
	if got, err := account.Project(t.Context()); got != want || err != nil {
		t.Errorf("Project = %q, %v; want %q", got, err, want)
	}
}

func wantText(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %q, want %q", what, got, want)
	}
}
