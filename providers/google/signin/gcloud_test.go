package signin

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"
)

func TestGcloudRunsOnceForManySources(t *testing.T) {
	m := newMachine(t)
	installGcloud(m)
	m.Write(configFile, loggedIn)
	account := discover(t, Options{})
	wantText(t, "Identity", account.Identity(), "operator@example.test")

	var sources sync.WaitGroup
	for range 30 {
		sources.Go(func() {
			if err := tokenError(t, account); err != nil {
				t.Error(err)
			}
		})
	}
	sources.Wait()
	account.Invalidate()
	wantToken(t, account, "gcloud-hunter2")
	wantText(t, "calls", m.Read("calls"), "config config-helper --format=json --min-expiry=5m metadata=false as=\n"+
		"config config-helper --format=json --force-auth-refresh metadata=false as=\n")
}

func TestGcloudImpersonatesAndMayUseTheInstance(t *testing.T) {
	m := newMachine(t)
	installGcloud(m)
	m.Write(configFile, loggedIn+"[auth]\nimpersonate_service_account = theirs@example.test\n")
	account := discover(t, Options{Impersonate: "ours@example.test", InstanceCredentials: true})
	wantToken(t, account, "gcloud-hunter2")
	wantText(t, "Identity", account.Identity(), "ours@example.test")
	wantText(t, "calls", m.Read("calls"), "config config-helper --format=json --min-expiry=5m metadata= as=ours@example.test\n")
}

func TestAnExpiredGcloudLoginRecoversWithoutARestart(t *testing.T) {
	m := newMachine(t)
	m.Write(configFile, loggedIn)
	m.Install("gcloud", `echo "DEBUG: hunter2" >&2
echo "ERROR: (gcloud.config.config-helper) Reauthentication failed for 1//hunter2" >&2; exit 1`)
	account := discover(t, Options{})
	wantFailure(t, tokenError(t, account), "Reauthentication failed", "run `gcloud auth login`")

	installGcloud(m)
	m.Write(configFile, "[core]\naccount = second@example.test\n")
	for deadline := time.Now().Add(10 * time.Second); tokenError(t, account) != nil && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	wantToken(t, account, "gcloud-hunter2")
	wantText(t, "Identity", account.Identity(), "second@example.test")
}

func TestGcloudOutput(t *testing.T) {
	m := newMachine(t)
	m.Write(configFile, loggedIn)
	m.Install("gcloud", `echo '{"credential": {"access_token": "no-expiry-hunter2", "token_expiry": null}}'`)
	wantToken(t, discover(t, Options{}), "no-expiry-hunter2")

	m.Install("gcloud", `echo hunter2`)
	wantFailure(t, tokenError(t, discover(t, Options{})), "printed no access token")

	m.Install("gcloud", `echo "Password for hunter2:" >&2; read password`)
	wantFailure(t, tokenError(t, discover(t, Options{})), "`gcloud` failed", "gcloud auth login")
}

func TestAHangingGcloudDoesNotHoldTheCaller(t *testing.T) {
	m := newMachine(t)
	m.Write(configFile, loggedIn)
	if err := syscall.Mkfifo(filepath.Join(m.Home, "gate"), 0o600); err != nil {
		t.Fatal(err)
	}
	m.Install("gcloud", `read token <"$HOME/gate"; echo "{\"credential\": {\"access_token\": \"$token\"}}"`)
	account := discover(t, Options{})

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := account.Token(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("Token = %v, want the deadline", err)
	}
	m.Write("gate", "late-hunter2\n")
	wantToken(t, account, "late-hunter2")
}

func TestALoginWithoutGcloudOnThePath(t *testing.T) {
	m := newMachine(t)
	m.Write(configFile, loggedIn)
	wantFailure(t, tokenError(t, discover(t, Options{})), "not on the PATH", applicationVariable)

	serveUserTokens(m)
	m.Write(applicationFile, userFile("default"))
	wantToken(t, discover(t, Options{}), "token-for-default")
}
