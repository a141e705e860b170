package signin

import (
	"strings"
	"testing"
)

func TestEverySpellingOfTheCLIsVariablesIsRead(t *testing.T) {
	for _, prefix := range []string{"ALIBABA_CLOUD_", "ALIBABACLOUD_", "ALICLOUD_"} {
		t.Run(prefix, func(t *testing.T) {
			writeProfiles(newMachine(t), keysEntry("work"), keysEntry("lab"))
			t.Setenv(prefix+"PROFILE", "lab")
			wantKeys(t, discover(t, Options{}), permanent("lab"))

			keys := temporary("env")
			t.Setenv(prefix+"ACCESS_KEY_ID", keys.ID)
			t.Setenv(prefix+"ACCESS_KEY_SECRET", keys.Secret)
			t.Setenv(prefix+"SECURITY_TOKEN", keys.Token)
			account := discover(t, Options{})
			wantKeys(t, account, keys)
			if !account.OutranksProfile() || !strings.HasPrefix(account.Origin(), prefix+"ACCESS_KEY_ID, not profile lab") {
				t.Errorf("the origin is %q", account.Origin())
			}
		})
	}
}

func TestATokenInAnotherSpellingIsNotMixedIn(t *testing.T) {
	writeProfiles(newMachine(t), entry("work", modeKeys, fields(permanent("env"))))
	setKeys(t, permanent("env"))
	t.Setenv("ALICLOUD_SECURITY_TOKEN", "someone-else")
	account := discover(t, Options{})
	wantKeys(t, account, permanent("env"))
	if account.OutranksProfile() {
		t.Error("a profile with the same key counts as another account")
	}
}

func TestAProfileChoosesItsEndpoints(t *testing.T) {
	writeProfiles(newMachine(t), entry("work", modeKeys, fields(permanent("work"))+`, "endpoint_type": "vpc", "region_id": "cn-beijing"`))
	account := discover(t, Options{})
	if !account.UsesVPCEndpoints() || account.Region() != "cn-beijing" {
		t.Errorf("VPC endpoints: %v, region %q", account.UsesVPCEndpoints(), account.Region())
	}
}
