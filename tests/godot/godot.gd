# Probes exported scenes in Godot 4, as job.json asks, and writes results.json.
#
# For each scene in "poses" and each of its "steps" of 0.1 s, it saves a picture, and notes which
# pixel centres within "reach" each body holds. For each scene in "rests", it counts how often a
# visitor at each of "spots" enters and exits while the scene plays. For each scene in "plays", it
# notes the bodies and the animations. Each of "walks" has a "tileset" and "rows" of its tiles, as
# cells or null, over which a box walks there and back.
extends SceneTree

const STEP_SECONDS: float = 0.1
const RESTING_TICKS: int = 120
const FAR_AWAY: Vector2 = Vector2(1000, 0)

var job: Dictionary
var view: SubViewport = SubViewport.new()
var pictures: int = 0


func _initialize() -> void:
	job = JSON.parse_string(FileAccess.get_file_as_string("res://job.json"))
	view.size = Vector2i.ONE * 2 * int(job.reach * job.zoom)
	view.transparent_bg = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(view)
	await process_frame
	view.canvas_transform = Transform2D(0, Vector2.ONE * job.zoom, 0, view.size / 2.0)

	var results: Dictionary = {}
	for path: String in job.get("poses", []):
		results[path] = await probe_poses(load(path))
	for path: String in job.get("rests", []):
		results[path] = await count_visits(load(path))
	for path: String in job.get("plays", []):
		results[path] = await describe(load(path))
	results.walks = []
	for level: Dictionary in job.get("walks", []):
		results.walks.append(await walk(level))
	FileAccess.open("res://results.json", FileAccess.WRITE).store_string(JSON.stringify(results))
	quit()


# The second one is out of step with the first, which shows if they share a shape.
func add_two(scene: PackedScene) -> Array[Node2D]:
	var two: Array[Node2D] = [scene.instantiate(), scene.instantiate()]
	two[1].position = FAR_AWAY
	for instance: Node2D in two:
		view.add_child(instance)
	return two


func clear() -> void:
	for child: Node in view.get_children():
		child.free()


func probe_poses(scene: PackedScene) -> Array:
	var two: Array[Node2D] = add_two(scene)
	var is_animated: bool = two[0].has_node("AnimationPlayer")
	var steps: int = int(job.steps) if is_animated else 1
	var poses: Array = []
	for step: int in steps:
		if is_animated:
			for index: int in 2:
				var player: AnimationPlayer = two[index].get_node("AnimationPlayer")
				player.speed_scale = 0
				player.seek(((step + index) % steps + 0.5) * STEP_SECONDS, true)
		await physics_frame
		await physics_frame
		await RenderingServer.frame_post_draw
		pictures += 1
		var picture: String = "%d.png" % pictures
		view.get_texture().get_image().save_png("res://" + picture)
		poses.append({"picture": picture, "held": held_by_each_body(two[0])})
	clear()
	return poses


# By the body's path from the scene's root.
func held_by_each_body(instance: Node2D) -> Dictionary:
	var held: Dictionary = {}
	for body: Node in [instance] + Array(instance.find_children("*", "Area2D")):
		held[str(instance.get_path_to(body))] = held_by(body)
	return held


func held_by(body: CollisionObject2D) -> String:
	var space: PhysicsDirectSpaceState2D = body.get_world_2d().direct_space_state
	var query: PhysicsPointQueryParameters2D = PhysicsPointQueryParameters2D.new()
	query.collide_with_areas = true
	var cells: PackedStringArray = []
	for y: int in range(-job.reach, job.reach):
		for x: int in range(-job.reach, job.reach):
			query.position = Vector2(x + 0.5, y + 0.5)
			var is_held: bool = false
			for hit: Dictionary in space.intersect_point(query):
				is_held = is_held or hit.collider == body
			cells.append("#" if is_held else ".")
	return "".join(cells)


func count_visits(scene: PackedScene) -> Array:
	var two: Array[Node2D] = add_two(scene)
	two[1].get_node("AnimationPlayer").seek(2.5 * STEP_SECONDS, true)
	var visits: Array = []
	for instance: Node2D in two:
		for spot: Array in job.spots:
			visits.append(add_visitor(instance, Vector2(spot[0], spot[1])))
	for _tick: int in RESTING_TICKS:
		await physics_frame
	var counts: Array = visits.duplicate(true)
	clear()
	return counts


# Returns its counts, which go on changing. An area is visited by a body, and a body by an area.
func add_visitor(host: Node2D, spot: Vector2) -> Dictionary:
	var visitor: Node2D = ClassDB.instantiate("CharacterBody2D" if host is Area2D else "Area2D")
	var collider: CollisionShape2D = CollisionShape2D.new()
	collider.shape = CircleShape2D.new()
	collider.shape.radius = 0.5
	visitor.add_child(collider)
	visitor.position = host.position + spot

	var area: Area2D = host if host is Area2D else visitor
	var body: Node2D = visitor if host is Area2D else host
	var counts: Dictionary = {"entered": 0, "exited": 0}
	for event: String in counts:
		var count: Callable = func(met: Node) -> void: counts[event] += int(met == body)
		area.connect("body_" + event, count)
	view.add_child(visitor)
	return counts


func describe(scene: PackedScene) -> Dictionary:
	var instance: Node2D = scene.instantiate()
	view.add_child(instance)
	await process_frame
	var player: AnimationPlayer = instance.get_node("AnimationPlayer")
	var facts: Dictionary = {"playing": player.current_animation, "bodies": {}, "loops": {}}
	for body: Node in [instance] + Array(instance.find_children("*", "Area2D")):
		facts.bodies[body.name] = body.get_class()
	for name: String in player.get_animation_list():
		player.play(name)
		player.advance(player.get_animation(name).length * 1.5)
		facts.loops[name] = player.is_playing()
	clear()
	return facts


# Returns the walker's least step as a share of its speed, and the height of its feet at each turn
# and at its highest, in tiles.
func walk(level: Dictionary) -> Dictionary:
	var map: TileMapLayer = TileMapLayer.new()
	map.tile_set = load(level.tileset)
	for y: int in level.rows.size():
		for x: int in level.rows[y].size():
			var cell: Variant = level.rows[y][x]
			if cell != null:
				map.set_cell(Vector2i(x, y), 0, Vector2i(cell[0], cell[1]))
	view.add_child(map)
	var tile: float = map.tile_set.tile_size.x
	var walker: CharacterBody2D = add_walker(tile)
	var speed: float = 3 * tile
	var trace: Dictionary = {"least_step": 1.0, "highest": 1.0, "ends": []}
	for goal: float in [level.rows[0].size() - 0.5, 0.5]:
		var direction: float = sign(goal * tile - walker.position.x)
		while (goal * tile - walker.position.x) * direction > 0 and trace.least_step > 0.01:
			await physics_frame
			var before: float = walker.position.x
			walker.velocity = Vector2(direction * speed, 0 if walker.is_on_floor() else speed)
			walker.move_and_slide()
			var step: float = (walker.position.x - before) * direction * 60 / speed
			trace.least_step = min(trace.least_step, step)
			trace.highest = min(trace.highest, walker.position.y / tile)
		trace.ends.append(walker.position.y / tile)
	clear()
	return trace


# Its position is at its feet. It starts on the second row of tiles.
func add_walker(tile: float) -> CharacterBody2D:
	var walker: CharacterBody2D = CharacterBody2D.new()
	var collider: CollisionShape2D = CollisionShape2D.new()
	collider.shape = RectangleShape2D.new()
	collider.shape.size = Vector2(0.6, 0.9) * tile
	collider.position.y = -0.45 * tile
	walker.add_child(collider)
	walker.floor_snap_length = tile / 4
	walker.position = Vector2(0.5, 0.9) * tile
	view.add_child(walker)
	return walker
