package config

import (
	"os"
	"path/filepath"
	"regexp"
)

const fileName = "config.yaml"

// likeFileName matches what people, and their editors, call the file by mistake.
var likeFileName = regexp.MustCompile(`(?i)^(config|pooldeck)(\.ya?ml(\.txt)?|\.json)?$`)

// findMisnamed returns a file that was likely meant to be the configuration at path, or "".
func findMisnamed(path string, isDefault bool) string {
	folder := filepath.Dir(path)
	if filepath.Base(path) != fileName {
		return ""
	}
	candidates := []string{filepath.Join(folder, "config.yml")}
	if filepath.Base(folder) == "pooldeck" {
		entries, _ := os.ReadDir(folder) // none, if it cannot be read
		for _, entry := range entries {
			if likeFileName.MatchString(entry.Name()) {
				candidates = append(candidates, filepath.Join(folder, entry.Name()))
			}
		}
	}
	read, err := os.Stat(path)
	if isDefault && err != nil {
		candidates = append(candidates, folder+".yaml", folder+".yml")
	}
	for _, candidate := range candidates {
		found, err := os.Stat(candidate)
		if err == nil && found.Mode().IsRegular() && !os.SameFile(found, read) {
			return candidate
		}
	}
	return ""
}
