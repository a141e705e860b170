package signin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"pooldeck/providers/internal/credential"
)

// assumedLife applies to keys of unknown expiry. It is the shortest life that STS grants.
const assumedLife = 15 * time.Minute

// externalIssuer runs a profile's command itself. The library would leave it the
// terminal, wait for its children for ever, and print output that it cannot parse.
func externalIssuer(command string) (issuer, error) {
	argv, err := splitCommand(command)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, _ bool) (keysLease, error) {
		// Nothing that the command prints is shown: we cannot know its secrets.
		output, err := credential.Run(ctx, argv)
		if err != nil {
			return keysLease{}, err
		}
		var answer struct {
			profile
			Expiration string `json:"expiration"`
		}
		if json.Unmarshal(output.Stdout, &answer) != nil || (answer.Mode == modeToken && answer.Token == "") {
			return keysLease{}, fmt.Errorf("`%s` did not print keys as JSON", argv[0])
		}
		expiry, err := time.Parse(time.RFC3339, answer.Expiration)
		if err != nil {
			expiry = time.Now().Add(assumedLife)
		}
		return credential.Until(answer.keys(), expiry), nil
	}, nil
}

// splitCommand applies a shell's quoting and, like the aliyun CLI, no expansion.
func splitCommand(command string) ([]string, error) {
	argv, err := shellquote.Split(command)
	switch {
	case err != nil:
		return nil, errors.New("process_command ends inside a quote or after a backslash")
	case len(argv) == 0:
		return nil, errors.New("process_command is empty")
	case strings.Contains(argv[0], "="):
		// It would be quoted as the name of a missing program, value and all.
		return nil, errors.New("process_command is not run by a shell, so it needs `env` to set a variable")
	}
	return argv, nil
}
