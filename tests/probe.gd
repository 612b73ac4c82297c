# Probes exported scenes in Godot 3: godot3-server -s probe.gd, in a project with a job.json.
# Writes what each pose draws, and what its body holds, at each pixel centre around it.
extends SceneTree

var images = {}


func _initialize():
	var file = File.new()
	file.open("res://job.json", File.READ)
	var job = parse_json(file.get_as_text())
	# Without an editor nothing is imported, so the textures are put into the cache by hand.
	var textures = []
	for path in job.images:
		images[path] = Image.new()
		images[path].load(ProjectSettings.globalize_path(path))
		images[path].lock()
		textures.append(ImageTexture.new())
		textures[-1].create_from_image(images[path].duplicate())
		textures[-1].take_over_path(path)
	var results = {}
	for path in job.scenes:
		var body = load(path).instance()
		root.add_child(body)
		var player = body.get_node_or_null("AnimationPlayer")
		for step in range(job.steps if player else 1):
			if player:
				player.stop(false)
				player.current_animation = player.autoplay
				player.seek(0.1 * step + 0.05, true)
				player.stop(false)
			yield(self, "physics_frame")
			yield(self, "physics_frame")
			results["%s %d" % [body.get_meta("sprite_name"), step]] = probe(body, int(job.reach))
		body.free()
	file.open("res://probes.json", File.WRITE)
	file.store_string(to_json(results))
	file.close()
	quit()


func probe(body, reach):
	var sprite = body.get_node("Sprite")
	var space = body.get_world_2d().direct_space_state
	var drawn = ""
	var held = ""
	for y in range(-reach, reach):
		for x in range(-reach, reach):
			var point = Vector2(x + 0.5, y + 0.5)
			var local = sprite.to_local(point)
			var texel = local - sprite.get_rect().position + sprite.region_rect.position
			var shown = sprite.get_rect().has_point(local)
			drawn += "#" if shown and images[sprite.texture.resource_path].get_pixelv(texel).a > 0.5 else "."
			held += "#" if space.intersect_point(point, 1, [], 1, true, true) else "."
	return {"drawn": drawn, "body": held}
