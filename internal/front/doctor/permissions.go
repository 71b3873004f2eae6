package doctor

import (
	"fmt"

	"github.com/roombrowser/roombrowser/internal/engine/home"
	"github.com/roombrowser/roombrowser/internal/engine/permission"
)

func checkPermissions(h home.Home) Check {
	const name = "permissions"
	all, err := permission.At(h.Permissions()).All()
	if err != nil {
		return Check{name, Warning, err.Error(), "delete " + quote(h.Permissions()) + ", and owners are asked again"}
	}
	return Check{name, OK, fmt.Sprintf("%d stored.", len(all)), ""}
}
