package signin

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"pooldeck/providers/internal/credential"
)

// savedKeysMargin is the life that keys saved in the file must have left to be reused.
const savedKeysMargin = 5 * time.Minute

// cliFileWrites keeps two profiles from overwriting each other's new tokens: the
// library reads the file before it locks it.
var cliFileWrites sync.Mutex

// oauthIssuer keeps no state. Each refresh replaces the refresh token, and the
// file is the only place where we and the aliyun CLI both see the latest.
func oauthIssuer(path, name string) issuer {
	return func(ctx context.Context, rejected bool) (keysLease, error) {
		cliFileWrites.Lock()
		defer cliFileWrites.Unlock()
		if keys, expiry := savedKeys(path, name); !rejected && keys.Token != "" && time.Until(expiry) > savedKeysMargin {
			return credential.Until(keys, expiry), nil
		}

		// The library saves by renaming, which would replace a link with a copy.
		target, err := filepath.EvalSymlinks(path)
		if err != nil {
			return keysLease{}, err
		}
		exchange, err := libraryIssuer(cliProvider(target, name))
		if err != nil {
			return keysLease{}, err
		}
		lease, err := exchange(ctx, rejected)
		if err != nil {
			return keysLease{}, err
		}
		if keys, expiry := savedKeys(path, name); keys == lease.Value {
			return credential.Until(keys, expiry), nil
		}
		return credential.Until(lease.Value, time.Now().Add(assumedLife)), nil
	}
}

func savedKeys(path, name string) (Keys, time.Time) {
	// A file that cannot be read has no profiles, and so no keys.
	file, _ := readCLIFileAt(path)
	saved := file.login(name)
	if saved == nil {
		return Keys{}, time.Time{}
	}
	return saved.keys(), time.Unix(saved.TokenExpiry, 0)
}
