package auth

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"

	"filippo.io/age"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/atomicfile"
)

// maxWorkFactor lets a file ask for 1 GB and a few seconds to try a passphrase: four times what we write.
const maxWorkFactor = 20

// errOtherKey says that a file is whole, as far as can be told, and is sealed for someone else.
var errOtherKey = errors.New("the key does not fit")

// seal writes b as an age file, whole or not at all.
func seal(path string, b *Bundle, to age.Recipient) error {
	plain, err := json.Marshal(b)
	if err != nil {
		return err
	}
	if len(plain) > maxBundle {
		return api.Errorf(api.Limit, "A bundle holds at most %d MB. Save fewer sites in each.", maxBundle>>20)
	}
	var sealed bytes.Buffer
	w, err := age.Encrypt(&sealed, to)
	if err != nil {
		return err
	}
	if _, err := w.Write(plain); err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	if err := atomicfile.Write(path, sealed.Bytes(), 0o600); err != nil {
		return err
	}
	return os.Chmod(path, 0o600) // a file that was there passes its mode on
}

// unseal reads a bundle. Its errors are clauses, for the caller to put in a sentence.
func unseal(path string, key age.Identity) (*Bundle, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, err := age.Decrypt(file, key)
	if _, ok := errors.AsType[*age.NoIdentityMatchError](err); ok {
		return nil, errOtherKey
	}
	if err != nil { // age's words can quote the file, which may be anything
		return nil, api.Errorf(api.BadInput, "it is not an age file that roombrowser wrote, or its start is damaged")
	}
	plain, err := io.ReadAll(io.LimitReader(r, maxBundle+1))
	switch {
	case err != nil:
		return nil, api.Errorf(api.BadInput, "it is damaged or cut short")
	case len(plain) > maxBundle:
		return nil, api.Errorf(api.Limit, "it holds more than %d MB", maxBundle>>20)
	}
	return decode(plain)
}

// Export writes b to path as an age file under the passphrase.
func (b *Bundle) Export(path, passphrase string) error {
	to, err := age.NewScryptRecipient(passphrase)
	if err != nil {
		return api.Errorf(api.BadInput, "The passphrase is empty. Choose a long one.")
	}
	if err := seal(path, b, to); err != nil {
		return api.Errorf(api.CodeOf(err), "%s was not written: %v.", path, err)
	}
	return nil
}

// Import reads a file that Export wrote.
func Import(path, passphrase string) (*Bundle, error) {
	key, err := age.NewScryptIdentity(passphrase)
	if err != nil {
		return nil, api.Errorf(api.BadInput, "The passphrase is empty. Give the one that the file was exported with.")
	}
	key.SetMaxWorkFactor(maxWorkFactor)
	switch b, err := unseal(path, key); {
	case errors.Is(err, errOtherKey):
		return nil, api.Errorf(api.BadInput, "The passphrase is wrong for %s, so nothing was imported. Give the one that `roombrowser auth export` was given.", path)
	case err != nil:
		return nil, api.Errorf(api.CodeOf(err), "%s was not imported: %v.", path, err)
	default:
		return b, nil
	}
}
