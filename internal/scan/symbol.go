package scan

import (
	"go/ast"
	"go/token"
)

// symbolAt names the top-level declaration that holds pos, or whose comment
// does: "Func", "Type.Method" or a variable. It is empty outside all of them.
func symbolAt(file *ast.File, pos token.Pos) string {
	for _, declaration := range file.Decls {
		if pos > declaration.End() {
			continue
		}
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			if declaration.Recv != nil && len(declaration.Recv.List) > 0 {
				return firstName(declaration.Recv.List[0].Type) + "." + declaration.Name.Name
			}
			return declaration.Name.Name
		case *ast.GenDecl:
			for _, spec := range declaration.Specs {
				if pos <= spec.End() && declaration.Tok != token.IMPORT {
					return specName(spec)
				}
			}
		}
		break
	}
	return ""
}

func specName(spec ast.Spec) string {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		return spec.Name.Name
	case *ast.ValueSpec:
		return spec.Names[0].Name
	}
	return ""
}

// firstName gives T for the receiver types T, *T and *T[K].
func firstName(receiver ast.Expr) string {
	for node := range ast.Preorder(receiver) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}
