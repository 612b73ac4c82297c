<?xml version="1.0" encoding="UTF-8"?>
<!-- spritebounds:786516b1882a264a -->
<tileset version="1.8" name="slime-hop" tilewidth="16" tileheight="16" spacing="0" margin="0" tilecount="6" columns="6">
 <image source="../../samples/slime-hop.png" width="96" height="16"/>
 <tile id="0">
  <objectgroup draworder="index">
   <object id="1" x="2" y="7" width="12" height="8"/>
  </objectgroup>
  <animation>
   <frame tileid="0" duration="100"/>
   <frame tileid="1" duration="100"/>
   <frame tileid="2" duration="100"/>
   <frame tileid="3" duration="100"/>
  </animation>
 </tile>
 <tile id="1">
  <objectgroup draworder="index">
   <object id="1" x="1" y="9" width="14" height="6"/>
  </objectgroup>
 </tile>
 <tile id="2">
  <objectgroup draworder="index">
   <object id="1" x="4" y="2" width="8" height="11"/>
  </objectgroup>
 </tile>
 <tile id="3">
  <objectgroup draworder="index">
   <object id="1" x="3" y="2" width="10" height="9"/>
  </objectgroup>
 </tile>
 <tile id="4">
  <objectgroup draworder="index">
   <object id="1" x="3" y="4" width="10" height="9"/>
  </objectgroup>
 </tile>
 <tile id="5">
  <objectgroup draworder="index">
   <object id="1" x="1" y="8" width="14" height="7"/>
  </objectgroup>
 </tile>
</tileset>
