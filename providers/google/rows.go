package google

import (
	"errors"

	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

// Int64 is the codec for 64-bit integers, which Google's JSON holds as strings.
var Int64 = &settings.Codec{Write: rawjson.Quote}

// TaintsRow is the row for taints, whose effects Google spells in its own way.
func TaintsRow(access settings.Access) settings.Setting {
	row := settings.TaintsRow("config.taints", access)
	row.TaintEffects = []string{"NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE"}
	return row
}

// ReadOnlyPortRow is Google's switch for the kubelet's read-only port. It answers to the upstream name too.
func ReadOnlyPortRow(access settings.Access) settings.Setting {
	fromPort := func(port string) (string, error) {
		if enabled, ok := map[string]string{"0": "false", "10255": "true"}[port]; ok {
			return enabled, nil
		}
		return "", errors.New("the port can only be 10255, or 0 for none")
	}
	return settings.Setting{Key: "insecureKubeletReadonlyPortEnabled", Aliases: []settings.Alias{{Key: "readOnlyPort", Convert: fromPort}},
		Kind: settings.Bool, Default: "false", Access: access, Help: "Whether port 10255 serves pod specs without authentication."}
}
