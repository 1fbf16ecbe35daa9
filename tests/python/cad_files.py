"""Small STEP and IFC files, written from scratch."""


class Exchange:
    """Numbered instances in the form that both formats share."""

    def __init__(self, schema):
        self.schema = schema
        self.lines = []

    def __call__(self, statement):
        self.lines.append(f"#{len(self.lines) + 1}={statement};")
        return f"#{len(self.lines)}"

    def text(self):
        header = "FILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','',(''),(''),'','','');"
        return (
            f"ISO-10303-21;\nHEADER;\n{header}\nFILE_SCHEMA(('{self.schema}'));\nENDSEC;\nDATA;\n"
            + "\n".join(self.lines)
            + "\nENDSEC;\nEND-ISO-10303-21;\n"
        )


def reals(*values):
    return "(" + ",".join(f"{value:.9f}" for value in values) + ")"


class Step(Exchange):
    def __init__(self, prefix=".MILLI."):
        super().__init__("AUTOMOTIVE_DESIGN")
        units = (
            self(f"(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT({prefix},.METRE.))"),
            self("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))"),
        )
        self.space = self(
            "(GEOMETRIC_REPRESENTATION_CONTEXT(3)"
            f"GLOBAL_UNIT_ASSIGNED_CONTEXT(({','.join(units)}))REPRESENTATION_CONTEXT('',''))"
        )
        self.application = self("APPLICATION_CONTEXT('')")
        self.up = self("DIRECTION('',(0.,0.,1.))")
        self.origin = self.frame(0, 0, 0)

    def point(self, *place):
        return self(f"CARTESIAN_POINT('',{reals(*place)})")

    def frame(self, *place, angle=(1, 0, 0)):
        across = self(f"DIRECTION('',{reals(*angle)})")
        return self(f"AXIS2_PLACEMENT_3D('',{self.point(*place)},{self.up},{across})")

    def face(self, surface, sense, *loops):
        """Each loop is a list of edges, each with whether it runs forwards."""
        bounds = []
        for loop in loops:
            uses = [self(f"ORIENTED_EDGE('',*,*,{edge},{way})") for edge, way in loop]
            edges = self(f"EDGE_LOOP('',({','.join(uses)}))")
            bounds.append(self(f"FACE_BOUND('',{edges},.T.)"))
        return self(f"ADVANCED_FACE('',({','.join(bounds)}),{surface},{sense})")

    def tube(self, bore, radius, length):
        """A solid about z, with no bore if that is 0."""
        faces, caps = [], ([], [])
        for size, way, back in ((radius, ".T.", ".F."), (bore, ".F.", ".T."))[: 1 + (bore > 0)]:
            rims = []
            for z in (0, length):
                vertex = self(f"VERTEX_POINT('',{self.point(size, 0, z)})")
                circle = self(f"CIRCLE('',{self.frame(0, 0, z)},{size:.9f})")
                rims.append(self(f"EDGE_CURVE('',{vertex},{vertex},{circle},.T.)"))
            wall = self(f"CYLINDRICAL_SURFACE('',{self.origin},{size:.9f})")
            faces.append(self.face(wall, way, [(rims[0], way)], [(rims[1], back)]))
            caps[0].append([(rims[0], back)])
            caps[1].append([(rims[1], way)])
        for z, sense, loops in zip((0, length), (".F.", ".T."), caps, strict=True):
            faces.append(self.face(self(f"PLANE('',{self.frame(0, 0, z)})"), sense, *loops))
        shell = self(f"CLOSED_SHELL('',({','.join(faces)}))")
        return self(f"MANIFOLD_SOLID_BREP('',{shell})")

    def product(self, name, *solids, children=()):
        """Each child is a product and the frame that places it."""
        context = self(f"PRODUCT_CONTEXT('',{self.application},'')")
        product = self(f"PRODUCT('{name}','{name}','',({context}))")
        formation = self(f"PRODUCT_DEFINITION_FORMATION('','',{product})")
        stage = self(f"PRODUCT_DEFINITION_CONTEXT('part definition',{self.application},'')")
        definition = self(f"PRODUCT_DEFINITION('','',{formation},{stage})")
        items = ",".join([self.origin, *solids, *(frame for _, frame in children)])
        kind = "ADVANCED_BREP_" if solids else ""
        shape = self(f"{kind}SHAPE_REPRESENTATION('',({items}),{self.space})")
        of_product = self(f"PRODUCT_DEFINITION_SHAPE('','',{definition})")
        self(f"SHAPE_DEFINITION_REPRESENTATION({of_product},{shape})")
        for (child, child_shape), frame in children:
            usage = self(f"NEXT_ASSEMBLY_USAGE_OCCURRENCE('NAUO',' ','',{definition},{child},$)")
            move = self(f"ITEM_DEFINED_TRANSFORMATION('','',{self.origin},{frame})")
            relation = self(
                f"(REPRESENTATION_RELATIONSHIP('','',{child_shape},{shape})"
                f"REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({move})"
                "SHAPE_REPRESENTATION_RELATIONSHIP())"
            )
            of_usage = self(f"PRODUCT_DEFINITION_SHAPE('','',{usage})")
            self(f"CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({relation},{of_usage})")
        return definition, shape


def pins_in_a_bush(pin_radius, prefix=".MILLI."):
    """A bush with a bore of radius 5, a pin in it that is turned a little, and a pin far away."""
    step = Step(prefix)
    bush = step.product("bush", step.tube(5, 9, 10))
    pin = step.product(r"St\X2\00FC\X0\tze", step.tube(0, pin_radius, 30))
    places = (step.frame(0, 0, -10, angle=(0.8, 0.6, 0)), step.frame(50, 0, 0))
    pins = step.product("pins", children=[(pin, place) for place in places])
    step.product("top", children=[(bush, step.frame(0, 0, 0)), (pins, step.frame(0, 0, 0))])
    return step


class Ifc(Exchange):
    """One storey, in millimetres."""

    def __init__(self):
        super().__init__("IFC4")
        self.up = self("IFCDIRECTION((0.,0.,1.))")
        self.context = self(
            f"IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,{self.frame(0, 0, 0)},$)"
        )
        length = self("IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.)")
        units = self(f"IFCUNITASSIGNMENT(({length}))")
        project = self(f"IFCPROJECT({self.guid()},$,'Hut',$,$,$,$,({self.context}),{units})")
        self.storey = self(f"IFCBUILDINGSTOREY({self.guid()},$,'Ground',$,$,$,$,$,$,$)")
        self(f"IFCRELAGGREGATES({self.guid()},$,$,$,{project},({self.storey}))")

    def guid(self):
        return f"'{len(self.lines):022}'"

    def frame(self, *place):
        return self(f"IFCAXIS2PLACEMENT3D({self(f'IFCCARTESIANPOINT({reals(*place)})')},$,$)")

    def extrusion(self, profile, height):
        return self(f"IFCEXTRUDEDAREASOLID({self(profile)},$,{self.up},{height:.1f})")

    def block(self, x, y, z):
        return self.extrusion(f"IFCRECTANGLEPROFILEDEF(.AREA.,$,$,{x:.1f},{y:.1f})", z)

    def element(self, kind, name, place, *items):
        body = self(
            f"IFCSHAPEREPRESENTATION({self.context},'Body','SweptSolid',({','.join(items)}))"
        )
        shape = self(f"IFCPRODUCTDEFINITIONSHAPE($,$,({body}))")
        placement = self(f"IFCLOCALPLACEMENT($,{self.frame(*place)})")
        rest = ",$" * (4 if kind == "IFCSPACE" else 2)
        element = self(f"{kind}({self.guid()},$,'{name}',$,$,{placement},{shape}{rest})")
        self(f"IFCRELCONTAINEDINSPATIALSTRUCTURE({self.guid()},$,$,$,({element}),{self.storey})")
        return element


def pipes_through_a_slab(x=0):
    """One pipe fits an opening of its own size, and the other has none."""
    ifc = Ifc()
    slab = ifc.element("IFCSLAB", "Decke über", (x, 0, 0), ifc.block(4000, 4000, 200))
    round_ = ifc.extrusion("IFCCIRCLEPROFILEDEF(.AREA.,$,$,50.)", 1000)
    opening = ifc.element("IFCOPENINGELEMENT", "hole", (x, 0, -400), round_)
    ifc(f"IFCRELVOIDSELEMENT({ifc.guid()},$,$,$,{slab},{opening})")
    ifc.element("IFCPIPESEGMENT", "fitted", (x, 0, -400), round_)
    ifc.element("IFCPIPESEGMENT", "forgotten", (x + 1000, 0, -400), round_)
    ifc.element("IFCSPACE", "room", (x, 0, -400), ifc.block(3000, 3000, 3000))
    return ifc
