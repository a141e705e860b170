package signin

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

func TestNothingConfigured(t *testing.T) {
	m := newMachine(t)
	installGcloud(m)
	m.Write(configFile, "[core]\nproject = no-account\n")
	if account, err := Discover(Options{Impersonate: "robot@example.test"}); account != nil || err != nil {
		t.Errorf("Discover = %v, %v", account, err)
	}
	wantText(t, "gcloud calls", m.Read("calls"), "")
}

func TestEachSourceOutranksThoseAfterIt(t *testing.T) {
	m := newMachine(t)
	installGcloud(m)
	serveUserTokens(m)
	m.Serve("/computeMetadata/v1/instance/service-accounts/default/token", func(*http.Request) (int, string) {
		return granted("instance-hunter2")
	})
	for _, step := range []struct {
		add   func()
		token string
	}{
		{func() {}, "instance-hunter2"},
		{func() { m.Write(applicationFile, userFile("default")) }, "token-for-default"},
		{func() { m.Write(configFile, loggedIn) }, "gcloud-hunter2"},
		{func() { t.Setenv(applicationVariable, m.Write("named.json", userFile("named"))) }, "token-for-named"},
		{func() {
			m.Write(configFile, loggedIn+"[auth]\ncredential_file_override = "+m.Write("override.json", userFile("override")))
		}, "token-for-override"},
		{func() { t.Setenv("CLOUDSDK_AUTH_ACCESS_TOKEN_FILE", m.Write("token", "\ufefffile-hunter2\r\n")) }, "file-hunter2"},
		{func() { t.Setenv("CLOUDSDK_AUTH_ACCESS_TOKEN", "variable-hunter2") }, "variable-hunter2"},
	} {
		step.add()
		requests, calls := m.Requests(), m.Read("calls")
		account := discover(t, Options{InstanceCredentials: true})
		if m.Requests() != requests || m.Read("calls") != calls {
			t.Errorf("discovering %s made a call", account.Origin())
		}
		wantToken(t, account, step.token)
	}
}

func TestProjectOrder(t *testing.T) {
	m := newMachine(t)
	m.Serve("/computeMetadata/v1/project/project-id", func(*http.Request) (int, string) { return http.StatusOK, "from-instance" })
	m.Write(applicationFile, userFile("any"))
	wantProject(t, discover(t, Options{}), "")

	options := Options{InstanceCredentials: true}
	wantProject(t, discover(t, options), "from-instance")
	m.Write(applicationFile, `{"type": "service_account", "project_id": "from-key"}`)
	wantProject(t, discover(t, options), "from-key")
	t.Setenv("GOOGLE_CLOUD_PROJECT", "from-library-variable")
	wantProject(t, discover(t, options), "from-library-variable")
	m.Write(configFile, loggedIn)
	wantProject(t, discover(t, options), "from-gcloud")
	t.Setenv("CLOUDSDK_CORE_PROJECT", "from-gcloud-variable")
	wantProject(t, discover(t, options), "from-gcloud-variable")
}

func TestQuotaProject(t *testing.T) {
	m := newMachine(t)
	m.Write(applicationFile, userFile("any"))
	for property, want := range map[string]string{
		"": "quota-of-file", "LEGACY": "quota-of-file", "CURRENT_PROJECT": "current", "billed": "billed",
	} {
		m.Write(configFile, "[core]\nproject = current\n[billing]\nquota_project = "+property)
		wantText(t, "with "+property, discover(t, Options{}).QuotaProject(), want)
	}
	t.Setenv("GOOGLE_CLOUD_QUOTA_PROJECT", "from-variable")
	wantText(t, "with the variable", discover(t, Options{}).QuotaProject(), "from-variable")
}

func TestPropertyFollowsTheActiveConfiguration(t *testing.T) {
	m := newMachine(t)
	endpoint := func() string { return Property("api_endpoint_overrides", "container") }
	wantText(t, "without files", endpoint(), "")

	t.Setenv("CLOUDSDK_CONFIG", filepath.Dir(m.Write("elsewhere/active_config", "work\r\n")))
	m.Write("elsewhere/configurations/config_work", "\ufeff[api_endpoint_overrides]\r\ncontainer = https://work.example.test/#a;b\r\n")
	m.Write("elsewhere/configurations/config_lab", "[api_endpoint_overrides]\nContainer: lab\n")
	wantText(t, "active", endpoint(), "https://work.example.test/#a;b")
	t.Setenv("CLOUDSDK_ACTIVE_CONFIG_NAME", "lab")
	wantText(t, "named", endpoint(), "lab")
	t.Setenv("CLOUDSDK_API_ENDPOINT_OVERRIDES_CONTAINER", "variable")
	wantText(t, "overridden", endpoint(), "variable")
	t.Setenv("CLOUDSDK_API_ENDPOINT_OVERRIDES_CONTAINER", "")
	wantText(t, "hidden", endpoint(), "")
}

func TestBrokenFilesAreNamedAndNeverQuoted(t *testing.T) {
	for name, c := range map[string]struct{ file, content, fault string }{
		"cut short":     {applicationFile, "{\n\"refresh_token\": \"hunter2", "line 2"},
		"empty":         {applicationFile, "", "not valid JSON"},
		"bare secret":   {applicationFile, `"hunter2"`, "not a JSON object"},
		"wrong kind":    {applicationFile, `{"refresh_token": ["hunter2"]}`, "refresh_token"},
		"unknown type":  {applicationFile, `{"type": "hunter2"}`, "gcloud auth application-default login"},
		"configuration": {configFile, "[core]\nhunter2\n", "gcloud init"},
	} {
		t.Run(name, func(t *testing.T) {
			path := newMachine(t).Write(c.file, c.content)
			_, err := Discover(Options{})
			wantFailure(t, err, path, c.fault)
		})
	}
}

func TestANamedFileThatIsMissingDoesNotFallThrough(t *testing.T) {
	m := newMachine(t)
	m.Write(applicationFile, userFile("other"))
	missing := filepath.Join(m.Home, "missing.json")
	t.Setenv(applicationVariable, missing)
	_, err := Discover(Options{})
	wantFailure(t, err, missing, "unset "+applicationVariable)
}

func TestAKeyInPlaceOfItsPathIsNotPrinted(t *testing.T) {
	newMachine(t)
	t.Setenv(applicationVariable, userFile("hunter2"))
	_, err := Discover(Options{})
	wantFailure(t, err, "not its content")
}

func TestATokenFileIsReadAgain(t *testing.T) {
	m := newMachine(t)
	path := m.Write("token", `{"not a token": "hunter2"}`)
	t.Setenv("CLOUDSDK_AUTH_ACCESS_TOKEN_FILE", path)
	account := discover(t, Options{})
	wantFailure(t, tokenError(t, account), path, "not an access token")

	m.Write("token", "second-hunter2")
	account.Invalidate()
	wantToken(t, account, "second-hunter2")
}

func TestSigningOutIsNoticed(t *testing.T) {
	path := newMachine(t).Write(applicationFile, userFile("any"))
	account := discover(t, Options{})
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	wantFailure(t, tokenError(t, account), "no longer signed in", account.Mend())
}

func TestStaticIgnoresTheMachine(t *testing.T) {
	newMachine(t).Write(configFile, "broken")
	t.Setenv("CLOUDSDK_AUTH_ACCESS_TOKEN", "real-hunter2")
	t.Setenv("CLOUDSDK_CORE_PROJECT", "real")
	account := Static("fixed-token")
	account.Invalidate()
	wantToken(t, account, "fixed-token")
	wantProject(t, account, "")
}

func TestAnInstanceWithoutAServiceAccount(t *testing.T) {
	newMachine(t).Serve("/computeMetadata/", func(*http.Request) (int, string) { return http.StatusNotFound, "hunter2" })
	account := discover(t, Options{InstanceCredentials: true})
	wantFailure(t, tokenError(t, account), "attach a service account")
	_, err := account.Project(t.Context())
	wantFailure(t, err, "--project")
}
