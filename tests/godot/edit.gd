# Has Godot 4 edit and paint as a user would, and writes results.json.
#
# job.json may have "edit", a scene that gets a script and a timer and is saved; "read", a scene
# whose script and shape are reported; and "paint", a TileSet with a "source" whose "tiles" are
# painted in a row. Each painted cell is probed at the middle of each of its pixels. "drop" is a
# scene that falls on a floor, and whose height above it is reported.
extends SceneTree

const CELL: int = 16


func _initialize() -> void:
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://job.json"))
	var results: Dictionary = {}
	if job.has("edit"):
		results.saved = edit(job.edit) == OK
	if job.has("read"):
		var scene: Node = load(job.read).instantiate()
		var size: Vector2 = scene.get_node("CollisionShape2D").shape.size
		results.read = [scene.answer(), scene.collision_layer, scene.has_node("Timer"), size.x]
		scene.free()
	if job.has("paint"):
		results.painted = await paint(load(job.paint), job.source, job.tiles)
	if job.has("drop"):
		results.height = await drop(load(job.drop).instantiate())
	FileAccess.open("res://results.json", FileAccess.WRITE).store_string(JSON.stringify(results))
	quit()


func edit(path: String) -> Error:
	var scene: Node = load(path).instantiate(PackedScene.GEN_EDIT_STATE_MAIN)
	scene.set_script(load("res://mine.gd"))
	scene.collision_layer = 4
	var timer: Timer = Timer.new()
	scene.add_child(timer, true)
	timer.owner = scene
	var packed: PackedScene = PackedScene.new()
	packed.pack(scene)
	scene.free()
	return ResourceSaver.save(packed, path)


func paint(tile_set: TileSet, source: int, tiles: Array) -> Array[String]:
	var layer: TileMapLayer = TileMapLayer.new()
	layer.tile_set = tile_set
	for place: int in tiles.size():
		layer.set_cell(Vector2i(2 * place, 0), source, Vector2i(tiles[place][0], 0), tiles[place][1])
	root.add_child(layer)
	for step: int in 3:
		await physics_frame
	var probes: Array[String] = []
	var query: PhysicsPointQueryParameters2D = PhysicsPointQueryParameters2D.new()
	for place: int in tiles.size():
		var probe: String = ""
		for pixel: int in CELL * CELL:
			query.position = Vector2(2 * place * CELL + pixel % CELL + 0.5, pixel / CELL + 0.6)
			probe += "#" if root.world_2d.direct_space_state.intersect_point(query) else "."
		probes.append(probe)
	return probes


func drop(body: Node2D) -> float:
	var ground: StaticBody2D = StaticBody2D.new()
	var surface: CollisionShape2D = CollisionShape2D.new()
	surface.shape = WorldBoundaryShape2D.new()
	ground.add_child(surface)
	root.add_child(ground)
	body.position.y = -30
	root.add_child(body)
	for step: int in 120:
		await physics_frame
	return -body.position.y
