package apischema

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
)

var (
	awsUpdateRequest = regexp.MustCompile(`(?s)type UpdateAwsNodePoolRequest struct \{.*?\n\}`)
	listedPath       = regexp.MustCompile("- `([a-z0-9_.]+)`")
)

// AWSMaskPaths lists, as JSON spells them, the paths that an update of an AWS pool may name.
// The vendor gives them only in the comment on the request's mask.
func AWSMaskPaths() ([]string, error) {
	dir, err := findModule("cloud.google.com/go/gkemulticloud")
	if err != nil {
		return nil, err
	}
	source, err := os.ReadFile(filepath.Join(dir, "apiv1/gkemulticloudpb/aws_service.pb.go"))
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, match := range listedPath.FindAllSubmatch(awsUpdateRequest.Find(source), -1) {
		paths = append(paths, camelCase(string(match[1])))
	}
	return paths, nil
}

// VMwareWritablePaths lists the fields of a VMware pool that are not output-only.
func VMwareWritablePaths() ([]string, error) {
	d, err := gkeOnPrem()
	if err != nil {
		return nil, err
	}
	pool := d.Schemas["VmwareNodePool"]
	if pool == nil {
		return nil, errors.New("gkeonprem has no VmwareNodePool")
	}
	return d.writablePaths(pool, ""), nil
}

func (d *document) writablePaths(message *schema, prefix string) []string {
	var paths []string
	for name, field := range message.Properties {
		switch {
		case field.ReadOnly:
		case field.Ref != "":
			paths = append(paths, d.writablePaths(d.Schemas[field.Ref], prefix+name+".")...)
		default:
			paths = append(paths, prefix+name)
		}
	}
	return paths
}
