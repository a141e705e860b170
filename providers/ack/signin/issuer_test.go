package signin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"pooldeck/providers/internal/credential"
	"pooldeck/providers/internal/credential/credentialtest"
)

func roleEntry(name, caller, more string) string {
	return entry(name, modeRole, fields(permanent(caller))+`, "ram_role_arn": "admin"`+more)
}

func chainEntry(name, source string) string {
	return entry(name, modeChainedRole, fmt.Sprintf(`"ram_role_arn": %q, "source_profile": %q`, name, source))
}

func ssoEntry(expiry time.Time) string {
	return entry("work", modeSSO, fmt.Sprintf(`"cloud_sso_sign_in_url": "https://sso.example.test/login", "access_token": "sso-hunter2",
		"cloud_sso_account_id": "1", "cloud_sso_access_config": "ac", "cloud_sso_access_token_expire": %d`, expiry.Unix()))
}

func serveSSO(m *credentialtest.Machine) {
	m.Serve("POST sso.example.test/cloud-credentials", func(r *http.Request) (int, string) {
		if r.Header.Get("Authorization") != "Bearer sso-hunter2" {
			return http.StatusUnauthorized, `{"ErrorCode": "InvalidToken"}`
		}
		return http.StatusOK, `{"CloudCredential": ` + issued("sso", time.Hour) + `}`
	})
}

func TestProfileModes(t *testing.T) {
	m := newMachine(t)
	serveSTS(m)
	serveInstance(m)
	serveSSO(m)
	m.Serve("GET keys.example.test/", func(*http.Request) (int, string) { return http.StatusOK, issued("uri", time.Hour) })
	oidc := fmt.Sprintf(`"ram_role_arn": "ci", "oidc_provider_arn": "provider", "oidc_token_file": %q`, m.Write("oidc", "hunter2-pod"))

	for keys, work := range map[string]string{
		"saved":                 entry("work", modeToken, fields(temporary("saved"))),
		"admin-by-user":         roleEntry("work", "user", ""),
		"work-by-admin-by-user": chainEntry("work", "base"),
		"bastion":               entry("work", modeInstance, `"ram_role_name": "bastion"`),
		"ci-by-pod":             entry("work", modeOIDC, oidc),
		"sso":                   ssoEntry(time.Now().Add(time.Hour)),
		"uri":                   entry("work", modeURI, `"credentials_uri": "https://keys.example.test/?key=hunter2"`),
	} {
		t.Run(keys, func(t *testing.T) {
			writeProfiles(m, work, roleEntry("base", "user", ""))
			wantKeys(t, discover(t, Options{}), temporary(keys))
		})
	}
}

func TestARoleIsAssumedAsItsProfileSays(t *testing.T) {
	m := newMachine(t)
	m.Serve("POST sts-vpc.cn-hangzhou.aliyuncs.com/", func(r *http.Request) (int, string) {
		asked := r.FormValue("RoleSessionName") + r.FormValue("DurationSeconds") + r.FormValue("ExternalId") + r.FormValue("Policy")
		return http.StatusOK, `{"Credentials": ` + issued(asked, time.Hour) + `}`
	})
	writeProfiles(m, roleEntry("work", "user",
		`, "sts_region": "cn-hangzhou", "enable_vpc": true, "expired_seconds": 900, "external_id": "-partner", "policy": "-narrow"`))
	wantKeys(t, discover(t, Options{}), temporary("pooldeck900-partner-narrow"))
}

func TestRenewalAsksSTSOnlyWhenItMust(t *testing.T) {
	m := newMachine(t)
	m.Serve("POST sts.aliyuncs.com/", func(*http.Request) (int, string) {
		life := time.Hour
		if m.Requests() == 1 {
			life = time.Minute
		}
		return http.StatusOK, `{"Credentials": ` + issued(fmt.Sprint(m.Requests()), life) + `}`
	})
	writeProfiles(m, roleEntry("work", "user", ""))
	account := discover(t, Options{})
	wantRenewal := func(why string, rejected bool, want string) {
		t.Helper()
		if lease, err := account.renew(t.Context(), rejected); lease.Value != temporary(want) || err != nil {
			t.Errorf("%s: %v, %v; want keys %s", why, lease.Value, err, want)
		}
	}
	wantRenewal("first", false, "1")
	wantRenewal("about to expire", false, "2")
	wantRenewal("still fresh", false, "2")
	wantRenewal("rejected", true, "3")
	writeProfiles(m, roleEntry("work", "other", ""))
	wantRenewal("profile edited", false, "4")
}

func TestExpiredLoginsRecoverWithoutARestart(t *testing.T) {
	for keys, c := range map[string]struct{ expired, renewed, cause, mend string }{
		"admin-by-user": {roleEntry("work", "revoked", ""), roleEntry("work", "user", ""), "InvalidAccessKeyId.NotFound", "--profile work`"},
		"sso":           {ssoEntry(time.Now().Add(-time.Hour)), ssoEntry(time.Now().Add(time.Hour)), "has expired", "--mode CloudSSO"},
		"work-by-admin-by-user": {
			chainEntry("work", "base") + "," + roleEntry("base", "revoked", ""),
			chainEntry("work", "base") + "," + roleEntry("base", "user", ""),
			"source profile base", "--profile base`",
		},
	} {
		t.Run(keys, func(t *testing.T) {
			m := newMachine(t)
			serveSTS(m)
			serveSSO(m)
			writeProfiles(m, c.expired)
			account := discover(t, Options{})
			wantFailure(t, keysError(t, account), c.cause, c.mend)

			writeProfiles(m, c.renewed)
			account.Invalidate()
			wantKeys(t, account, temporary(keys))
		})
	}
}

func TestFaultsAreExplainedWithoutSecrets(t *testing.T) {
	m := newMachine(t)
	serveInstance(m)
	m.Serve("partial.example.test/", func(*http.Request) (int, string) {
		return http.StatusOK, `{"AccessKeySecret": "hunter2", "Credentials": {"AccessKeyId": "a", "AccessKeySecret": "hunter2", "SecurityToken": "c"}}`
	})
	for fault, entries := range map[string]string{
		"loop":              chainEntry("work", "other") + "," + chainEntry("other", "work"),
		"does not exist":    chainEntry("work", "gone"),
		"token is missing":  entry("work", modeToken, fields(permanent("work"))),
		"attach a RAM role": entry("work", modeInstance, `"ram_role_name": "detached"`),
		"/missing/token":    entry("work", modeOIDC, `"ram_role_arn": "ci", "oidc_provider_arn": "p", "oidc_token_file": "/missing/token"`),
		"incomplete answer": roleEntry("work", "user", `, "sts_endpoint": "partial.example.test"`),
		"gave no keys":      entry("work", modeURI, `"credentials_uri": "https://partial.example.test/?key=hunter2"`),
	} {
		t.Run(fault, func(t *testing.T) {
			writeProfiles(m, entries)
			wantFailure(t, keysError(t, discover(t, Options{})), fault)
		})
	}
}

func TestTheLibraryCannotQuoteTheFile(t *testing.T) {
	m := newMachine(t)
	writeProfiles(m, ssoEntry(time.Now().Add(time.Hour)), keysEntry("other"))
	m.Write(cliPath, "\ufeff"+m.Read(cliPath))
	wantFailure(t, keysError(t, discover(t, Options{})), "byte order mark")
}

func TestAFailedCallDoesNotShowItsSignedURL(t *testing.T) {
	writeProfiles(newMachine(t), roleEntry("work", "user", `, "sts_endpoint": "`+credentialtest.Untrusted+`"`))
	err := keysError(t, discover(t, Options{}))
	wantFailure(t, err, credentialtest.Untrusted, "SSL_CERT_FILE")
	if !errors.Is(err, credential.ErrUnreachable) || strings.Contains(err.Error(), "Signature") {
		t.Errorf("error = %q", err)
	}
}

func TestASlowServiceDoesNotHoldTheCaller(t *testing.T) {
	m := newMachine(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	release := make(chan struct{})
	m.Serve("POST sts.aliyuncs.com/", func(*http.Request) (int, string) {
		cancel()
		<-release
		return http.StatusOK, `{"Credentials": ` + issued("late", time.Hour) + `}`
	})
	writeProfiles(m, roleEntry("work", "user", ""))
	account := discover(t, Options{})
	if _, err := account.Keys(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("Keys = %v, want the cancellation", err)
	}
	close(release)
	wantKeys(t, account, temporary("late"))
}

// DEBUG is read before any test runs, so this takes a second process.
func TestDebugPrintsNoTokens(t *testing.T) {
	self := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestProfileModes$/^sso$", "-test.v")
	self.Env = append(os.Environ(), "DEBUG=other,credential", "GORACE=atexit_sleep_ms=0")
	output, err := self.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "PASS: TestProfileModes/sso") || strings.Contains(string(output), credentialtest.Secret) {
		t.Errorf("exit: %v; output:\n%s", err, output)
	}
}
