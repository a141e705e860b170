package google

import (
	"errors"

	"pooldeck/model"
)

// Int64 is the codec for 64-bit integers, which Google's JSON holds as strings.
var Int64 = &model.Codec{Write: model.Quote}

// TaintsRow is the row for taints, whose effects Google spells in its own way.
func TaintsRow(access model.Access) model.Setting {
	row := model.TaintsRow("config.taints", access)
	row.TaintEffects = []string{"NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE"}
	return row
}

// ReadOnlyPortRow is Google's switch for the kubelet's read-only port. It answers to the upstream name too.
func ReadOnlyPortRow(access model.Access) model.Setting {
	fromPort := func(port string) (string, error) {
		if enabled, ok := map[string]string{"0": "false", "10255": "true"}[port]; ok {
			return enabled, nil
		}
		return "", errors.New("the port can only be 10255, or 0 for none")
	}
	return model.Setting{Key: "insecureKubeletReadonlyPortEnabled", Aliases: []model.Alias{{Key: "readOnlyPort", Convert: fromPort}},
		Kind: model.Bool, Default: "false", Access: access, Help: "Whether port 10255 serves pod specs without authentication."}
}
