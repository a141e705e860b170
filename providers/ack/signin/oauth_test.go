package signin

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"pooldeck/providers/internal/credential/credentialtest"
)

func oauthEntry(name string) string {
	return entry(name, modeOAuth, `"oauth_site_type": "CN", "language": "zh", "oauth_refresh_token": "refresh-hunter2-`+name+`"`)
}

// serveOAuth replaces each refresh token that it is shown, and refuses the profile "expired".
func serveOAuth(m *credentialtest.Machine) {
	m.Serve("POST oauth.aliyun.com/v1/token", func(r *http.Request) (int, string) {
		name := strings.TrimPrefix(r.FormValue("refresh_token"), "refresh-hunter2-")
		if name == "expired" {
			return http.StatusBadRequest, `{"error": "invalid_grant"}`
		}
		return http.StatusOK, fmt.Sprintf(`{"access_token": %q, "refresh_token": "rotated-%s", "expires_in": 3600}`, name, name)
	})
	m.Serve("POST oauth.aliyun.com/v1/exchange", func(r *http.Request) (int, string) {
		return http.StatusOK, issued(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), time.Hour)
	})
}

func TestOAuthSavesEveryProfilesNewTokenForTheCLI(t *testing.T) {
	m := newMachine(t)
	serveOAuth(m)
	link, target := writeProfiles(m, oauthEntry("work"), oauthEntry("lab")), filepath.Join(m.Home, "dotfile")
	if err := os.Rename(link, target); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	accounts, err := Discover(Options{Profiles: []string{"work", "lab"}})
	if err != nil {
		t.Fatal(err)
	}
	var sources sync.WaitGroup
	for _, account := range accounts {
		sources.Go(func() { _ = keysError(t, account) })
	}
	sources.Wait()
	wantKeys(t, accounts[0], temporary("work"))
	wantKeys(t, accounts[1], temporary("lab"))
	for _, want := range []string{"rotated-work", "rotated-lab", `"language": "zh"`} {
		if !strings.Contains(m.Read("dotfile"), want) {
			t.Errorf("the file lacks %s", want)
		}
	}
}

func TestOAuthReusesSavedKeysUntilTheyAreRejected(t *testing.T) {
	m := newMachine(t)
	serveOAuth(m)
	saved := fmt.Sprintf(`{%s, "sts_expiration": %d, `, fields(temporary("saved")), time.Now().Add(time.Hour).Unix())
	writeProfiles(m, strings.Replace(oauthEntry("work"), "{", saved, 1))
	account := discover(t, Options{})
	wantKeys(t, account, temporary("saved"))
	account.Invalidate()
	wantKeys(t, account, temporary("work"))
}

func TestAnExpiredOAuthLoginNamesItsCommand(t *testing.T) {
	m := newMachine(t)
	serveOAuth(m)
	writeProfiles(m, oauthEntry("expired"))
	account := discover(t, Options{Profiles: []string{"expired"}})
	wantFailure(t, keysError(t, account), "HTTP 400", "aliyun configure --profile expired --mode OAuth")
}
