package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	authentication "k8s.io/client-go/pkg/apis/clientauthentication/v1"
	"k8s.io/client-go/rest"

	"pooldeck/providers/internal/credential"
)

// pluginLimit is enough for a plugin that has to refresh its token, and too little for one that waits for a browser.
const pluginLimit = 5 * time.Second

var errPluginMissing = errors.New("is not installed")

// runPlugin replaces a configuration's credential plugin with the credential that it gives, and returns when that expires.
// client-go would hand the plugin our terminal, and wait for it without limit.
func runPlugin(ctx context.Context, config *rest.Config) (expires time.Time, err error) {
	plugin := config.ExecProvider
	if _, err := exec.LookPath(plugin.Command); err != nil {
		return time.Time{}, fmt.Errorf("its credential plugin `%s` %w", plugin.Command, errPluginMissing)
	}
	environment, err := pluginEnvironment(config)
	if err != nil {
		return time.Time{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, pluginLimit)
	defer cancel()
	// Whatever the plugin prints may hold a secret, so none of it is passed on.
	output, err := credential.Run(ctx, append([]string{plugin.Command}, plugin.Args...), environment...)
	if err != nil {
		return time.Time{}, fmt.Errorf("its credential plugin %w", err)
	}
	var reply authentication.ExecCredential
	err = json.Unmarshal(output.Stdout, &reply)
	if err != nil || reply.Status == nil || reply.Status.Token+reply.Status.ClientKeyData == "" {
		return time.Time{}, fmt.Errorf("its credential plugin `%s` gave no credential", plugin.Command)
	}

	config.ExecProvider = nil
	config.BearerToken = reply.Status.Token
	if reply.Status.ClientKeyData != "" {
		config.CertData = []byte(reply.Status.ClientCertificateData)
		config.KeyData = []byte(reply.Status.ClientKeyData)
	}
	if reply.Status.ExpirationTimestamp != nil {
		expires = reply.Status.ExpirationTimestamp.Time
	}
	return expires, nil
}

// pluginEnvironment tells the plugin that nobody can answer a prompt. Both versions of the protocol have this shape.
func pluginEnvironment(config *rest.Config) ([]string, error) {
	plugin := config.ExecProvider
	request := authentication.ExecCredential{TypeMeta: metav1.TypeMeta{Kind: "ExecCredential", APIVersion: plugin.APIVersion}}
	if plugin.ProvideClusterInfo {
		cluster, err := rest.ConfigToExecCluster(config)
		if err != nil {
			return nil, err
		}
		request.Spec.Cluster = &authentication.Cluster{}
		err = authentication.Convert_clientauthentication_Cluster_To_v1_Cluster(cluster, request.Spec.Cluster, nil)
		if err != nil {
			return nil, err
		}
	}
	encoded, err := json.Marshal(request)
	environment := []string{"KUBERNETES_EXEC_INFO=" + string(encoded)}
	for _, variable := range plugin.Env {
		environment = append(environment, variable.Name+"="+variable.Value)
	}
	return environment, err
}
