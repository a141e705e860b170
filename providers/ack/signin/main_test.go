package signin

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"pooldeck/providers/internal/credential/credentialtest"
)

func TestMain(m *testing.M) { credentialtest.Main(m) }

const (
	cliPath = ".aliyun/config.json"
	iniPath = ".alibabacloud/credentials"
)

var (
	newMachine  = credentialtest.NewMachine
	wantFailure = credentialtest.WantFailure
)

func permanent(name string) Keys {
	return Keys{ID: "LTAI-hunter2-" + name, Secret: "secret-hunter2-" + name}
}

func temporary(name string) Keys {
	return Keys{ID: "STS.hunter2-" + name, Secret: "secret-hunter2-" + name, Token: "token-hunter2-" + name}
}

// fields spells keys as the CLI's file does.
func fields(keys Keys) string {
	return fmt.Sprintf(`"access_key_id": %q, "access_key_secret": %q, "sts_token": %q`, keys.ID, keys.Secret, keys.Token)
}

// issued spells temporary keys as Alibaba's services do.
func issued(name string, life time.Duration) string {
	keys := temporary(name)
	return fmt.Sprintf(`{"Code": "Success", "AccessKeyId": %q, "AccessKeySecret": %q, "SecurityToken": %q, "Expiration": %q}`,
		keys.ID, keys.Secret, keys.Token, time.Now().Add(life).UTC().Format(time.RFC3339))
}

func entry(name string, mode mode, more string) string {
	return fmt.Sprintf(`{"name": %q, "mode": %q, %s}`, name, mode, more)
}

func keysEntry(name string) string { return entry(name, modeKeys, fields(permanent(name))) }

// writeProfiles writes the CLI's file, with "work" as its current profile.
func writeProfiles(m *credentialtest.Machine, entries ...string) string {
	return m.Write(cliPath, `{"current": "work", "profiles": [`+strings.Join(entries, ",")+`]}`)
}

func setKeys(t *testing.T, keys Keys) {
	t.Helper()
	t.Setenv("ALIBABA_CLOUD_ACCESS_KEY_ID", keys.ID)
	t.Setenv("ALIBABA_CLOUD_ACCESS_KEY_SECRET", keys.Secret)
	t.Setenv("ALIBABA_CLOUD_SECURITY_TOKEN", keys.Token)
}

// serveSTS issues keys named "ROLE-by-CALLER", for a caller's key or OIDC token.
func serveSTS(m *credentialtest.Machine) {
	m.Serve("POST sts.aliyuncs.com/", func(r *http.Request) (int, string) {
		_, caller, _ := strings.Cut(r.FormValue("AccessKeyId")+r.FormValue("OIDCToken"), "hunter2-")
		if caller == "revoked" {
			return http.StatusNotFound, `{"Code": "InvalidAccessKeyId.NotFound", "Message": "unknown-hunter2"}`
		}
		return http.StatusOK, `{"Credentials": ` + issued(r.FormValue("RoleArn")+"-by-"+caller, time.Hour) + `}`
	})
}

// serveInstance answers, at the test's proxy, for an instance whose role is "bastion".
func serveInstance(m *credentialtest.Machine) {
	const roles = "GET 100.100.100.200/latest/meta-data/ram/security-credentials/"
	m.Serve("PUT 100.100.100.200/latest/api/token", func(*http.Request) (int, string) { return http.StatusOK, "metadata-hunter2" })
	m.Serve(roles+"{$}", func(*http.Request) (int, string) { return http.StatusOK, "bastion" })
	m.Serve(roles+"{role}", func(r *http.Request) (int, string) {
		if r.PathValue("role") != "bastion" {
			return http.StatusNotFound, "hunter2"
		}
		return http.StatusOK, issued("bastion", time.Hour)
	})
}

func discover(t *testing.T, options Options) *Account {
	t.Helper()
	accounts, err := Discover(options)
	if len(accounts) != 1 || err != nil {
		t.Fatalf("Discover = %v, %v", accounts, err)
	}
	return accounts[0]
}

func wantKeys(t *testing.T, account *Account, want Keys) {
	t.Helper()
	got, err := account.Keys(t.Context())
	if got != want || err != nil {
		t.Fatalf("Keys = %v, %v; want %v", got, err, want)
	}
	shown := fmt.Sprint(account.Scrub(fmt.Sprint(got)), account.Identity(), account.Origin(), account.Mend())
	if strings.Contains(shown, credentialtest.Secret) {
		t.Errorf("a secret shows in %q", shown)
	}
}

func keysError(t *testing.T, account *Account) error {
	t.Helper()
	_, err := account.Keys(t.Context())
	return err
}
